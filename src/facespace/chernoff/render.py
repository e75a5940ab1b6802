"""A sheet as pixels, as SVG, or on a matplotlib axis."""

from collections.abc import Iterable
from functools import cache
from html import escape
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from facespace.chernoff.fonts import font_for
from facespace.chernoff.pictures import paint
from facespace.chernoff.sheet import FONT_SIZE, Sheet
from facespace.chernoff.strokes import INK, STYLE, Style, pen, rgb
from facespace.formats.files import staged
from facespace.formats.images import check_size

if TYPE_CHECKING:
    from matplotlib.axes import Axes

LINE_WIDTH = 1.2
PDF_DPI = 130  # eight faces across then fill the width of an A4 page


@cache
def _font(path: str) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, FONT_SIZE)


def to_image(sheet: Sheet) -> np.ndarray:
    """The sheet as an RGB image."""
    check_size(sheet.size)
    page = np.full((*sheet.size[::-1], 3), 255, np.uint8)
    for curves, colour in zip(sheet.curves, sheet.colours, strict=True):
        paint(page, curves, colour, sheet.style)
    for text in sheet.texts:
        font = _font(font_for(text.text))
        reach = FONT_SIZE * (len(text.text) + 1) * 3 // 4
        left, top = max(0, round(text.x) - reach * (not text.left)), max(0, round(text.y) - FONT_SIZE)
        area = page[top : top + 2 * FONT_SIZE, left : left + 2 * reach]
        patch = Image.fromarray(area)
        ImageDraw.Draw(patch).text(
            (text.x - left, text.y - top), text.text, text.colour, font, "lm" if text.left else "mm"
        )
        area[:] = np.asarray(patch)
    return page


def _hex(levels: tuple[int, ...]) -> str:
    return f"#{bytes(levels).hex()}"


def to_svg(sheet: Sheet) -> str:
    """The sheet as SVG, in which text stays text."""
    (width, height), strokes = sheet.size, pen(sheet.style)[1]
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        f'font-family="DejaVu Sans, sans-serif" font-size="{FONT_SIZE}" stroke-linejoin="round">',
        f'<rect width="{width}" height="{height}" fill="#fff"/>',
    ]

    @cache
    def template(colour: str) -> str:
        paths = (
            f'<path d="M%d %dl{" ".join(["%d"] * 2 * (s.stop - s.start - 1))}{"" if s.fill is None else "z"}" '
            f'fill="{"none" if s.fill is None else _hex(rgb(colour, s.fill))}" '
            f'stroke="{INK if s.outlined else "none"}"/>'
            for s in strokes
        )
        return f'<g transform="scale(.05)" stroke-width="{20 * LINE_WIDTH:g}">{"".join(paths)}</g>'

    places, starts = np.rint(20 * np.array(sheet.curves)).astype(int), [stroke.start for stroke in strokes]
    steps = np.diff(places, axis=1, prepend=0)  # each path gives its first vertex, then steps
    steps[:, starts] = places[:, starts]
    parts += [template(c) % tuple(face.ravel().tolist()) for face, c in zip(steps, sheet.colours, strict=True)]
    parts += [
        f'<text x="{t.x:.1f}" y="{t.y + 4:.1f}" fill="{t.colour}" text-anchor="{"start" if t.left else "middle"}">'
        f"{escape(t.text)}</text>"
        for t in sheet.texts
    ]
    return "\n".join([*parts, "</svg>\n"])


def draw_curves(axis: "Axes", curves: np.ndarray, colours: list[str], line_width: float, style: Style = STYLE) -> None:
    """Drawings `(M, V, 2)` in the axis's data coordinates."""
    from matplotlib.collections import PolyCollection

    for stroke in pen(style)[1]:
        fills = "none" if stroke.fill is None else np.array([rgb(colour, stroke.fill) for colour in colours]) / 255
        line: dict[str, Any] = {
            "edgecolors": INK if stroke.outlined else "none",
            "linewidths": line_width,
            "joinstyle": "round",
        }
        shapes = list(curves[:, stroke.start : stroke.stop])
        axis.add_collection(PolyCollection(shapes, closed=stroke.fill is not None, facecolors=fills, **line))


def draw_sheet(sheet: Sheet, axis: "Axes") -> None:
    """Fill a matplotlib axis with the sheet."""
    from matplotlib.font_manager import FontProperties

    (width, height), box = sheet.size, axis.bbox
    points = 72 / axis.figure.dpi * min(box.width / width, box.height / height)  # in one of the sheet's pixels
    draw_curves(axis, np.array(sheet.curves), sheet.colours, LINE_WIDTH * points, sheet.style)
    for t in sheet.texts:
        font = FontProperties(fname=font_for(t.text), size=FONT_SIZE * points)
        axis.text(
            t.x, t.y, t.text, c=t.colour, font=font, ha="left" if t.left else "center", va="center", parse_math=False
        )
    axis.set(xlim=(0, width), ylim=(height, 0), aspect="equal", adjustable="box")
    axis.set_axis_off()


def write_pdf(path: Path, sheets: Iterable[Sheet]) -> None:
    """One vector page a sheet, with no metadata."""
    from matplotlib import rc_context
    from matplotlib.backends.backend_pdf import PdfPages
    from matplotlib.figure import Figure

    content = BytesIO()  # PdfPages cannot close a file whose writing failed, and would hide the cause
    blank = dict.fromkeys(["CreationDate", "Creator", "Producer"])
    with rc_context({"pdf.fonttype": 42}), PdfPages(content, metadata=blank) as pdf:
        for sheet in sheets:
            figure = Figure((sheet.size[0] / PDF_DPI, sheet.size[1] / PDF_DPI))
            draw_sheet(sheet, figure.add_axes((0, 0, 1, 1)))
            pdf.savefig(figure)
    with staged(path) as draft:
        draft.write_bytes(content.getbuffer())
