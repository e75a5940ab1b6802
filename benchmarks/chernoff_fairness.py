"""How fairly Chernoff faces show their columns, by other measures than the one that they are calibrated on.

`python -m benchmarks.chernoff_fairness` downloads two image encoders through timm, and takes about a minute.
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import timm
import torch
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

import facespace as fs
from facespace.chernoff.fidelity import fairness
from facespace.chernoff.pictures import CELL, glances, pictures
from facespace.chernoff.render import LINE_WIDTH, draw_curves
from facespace.chernoff.strokes import PALETTE, VIEW, Style, vertices

Look = Callable[[np.ndarray], np.ndarray]
ROWS = 150  # with each column's two ends, 182 pictures a measure
ENCODERS = {
    "ResNet-18": ("resnet18.a1_in1k", {}),
    "DINOv2 ViT-S/14": ("vit_small_patch14_dinov2.lvd142m", {"dynamic_img_size": True, "dynamic_img_pad": True}),
}


def vector_pictures(points: np.ndarray, style: Style, width: int) -> np.ndarray:
    """As a PDF or SVG shows the faces: by another renderer, and with lines that grow with the picture."""
    left, top, across, down = VIEW
    canvas, images = FigureCanvasAgg(Figure((1, down / across), dpi=width)), []
    axis = canvas.figure.add_axes((0, 0, 1, 1), xlim=(left, left + across), ylim=(top + down, top))
    axis.set_axis_off()
    for curves in vertices(points, style):
        draw_curves(axis, curves[None], [PALETTE[0]], LINE_WIDTH * 72 / CELL, style)
        canvas.draw()
        images.append(np.array(canvas.buffer_rgba())[..., :3])
        for drawn in list(axis.collections):
            drawn.remove()
    return np.array(images)


def blurred(draw: Look, blur: float) -> Look:
    return lambda points: glances(draw(points), blur)


def encoded(draw: Look, name: str, options: dict[str, bool]) -> Look:
    """A pretrained encoder's pooled features."""
    model = timm.create_model(name, pretrained=True, num_classes=0, **options).eval()
    mean, spread = (torch.tensor(model.pretrained_cfg[key]) for key in ("mean", "std"))

    @torch.no_grad()
    def look(points: np.ndarray) -> np.ndarray:
        images = ((torch.from_numpy(draw(points)) / 255 - mean) / spread).permute(0, 3, 1, 2)
        return torch.cat([model(batch) for batch in images.split(16)]).numpy()

    return look


def looks(style: Style) -> Iterator[tuple[str, Look]]:
    png = partial(pictures, style=style)
    for blur in (0.01, 0.02, 0.03, 0.04):
        yield f"PNG, {CELL} px wide, blur {blur:.0%}", blurred(png, blur)
    for width in (CELL // 2, 2 * CELL):
        yield f"PNG, {width} px wide, blur 2%", blurred(partial(png, width=width), 0.02)
    yield "PNG in orange, blur 2%", blurred(partial(png, colour=PALETTE[1]), 0.02)
    yield "vector, 400 px wide, blur 2%", blurred(partial(vector_pictures, style=style, width=400), 0.02)
    for title, encoder in ENCODERS.items():
        yield f"{title}'s features of the PNG", encoded(png, *encoder)


def report(faces: fs.ChernoffFaces, rows: np.ndarray) -> None:
    print("| Measure | Strongest column over weakest | Rank correlation |\n|---|--:|--:|")
    for title, look in looks(faces.mapping.style):
        ratio, correlation = fairness(faces, rows, look, ROWS)
        print(f"| {title} | {ratio:.2f} | {correlation:.2f} |", flush=True)


if __name__ == "__main__":
    normal = np.random.default_rng(7).normal(size=(4000, 16))
    report(fs.ChernoffFaces.fit(normal), normal)
