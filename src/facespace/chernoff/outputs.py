"""Saving a drawing in the format of a file's extension."""

from pathlib import Path

from facespace.chernoff import render
from facespace.chernoff.drawing import Drawing
from facespace.errors import InputError, blame, check_choice
from facespace.formats.files import write_text
from facespace.formats.images import write_image

MAX_FACES = {".html": 200_000, ".svg": 20_000, ".pdf": 20_000, ".png": 4_000}
PDF_ACROSS, PDF_FACES = 8, 56


def write(drawing: Drawing, path: Path, legend: bool = True, across: int | None = None) -> None:
    """A PDF of many faces has pages, with the legend on the last."""
    suffix, count = path.suffix.lower(), len(drawing.labels)
    with blame(path):
        check_choice("extension", suffix, MAX_FACES)
        if count > MAX_FACES[suffix]:
            limits = ", ".join(f"{limit:,} as {name}" for name, limit in MAX_FACES.items())
            raise InputError(f"{count:,} faces are over the limit, which is {limits}")
        if suffix == ".html":
            from facespace.chernoff.gallery import to_html

            write_text(path, to_html(drawing))
        elif suffix == ".pdf":
            pages = [
                (slice(start, start + PDF_FACES), start + PDF_FACES >= count) for start in range(0, count, PDF_FACES)
            ]
            render.write_pdf(
                path, (drawing.sheet(across or PDF_ACROSS, legend and last, last, rows) for rows, last in pages)
            )
        elif suffix == ".svg":
            write_text(path, render.to_svg(drawing.sheet(across, legend)))
        else:
            write_image(path, render.to_image(drawing.sheet(across, legend)))
