"""Faces as pixels, and as they look at a glance: grey and a little blurred."""

import cv2
import numpy as np

from facespace.chernoff.strokes import INK, PALETTE, STYLE, VIEW, Style, pen, rgb, vertices

CELL = 132  # a face's width on a page, in pixels
FRACTION_BITS = 4  # OpenCV draws at whole multiples of 1/16 pixel


def paint(page: np.ndarray, curves: np.ndarray, colour: str, style: Style) -> None:
    """Draw one face's vertices `(V, 2)`, which are in pixels, on an RGB `page`."""
    places, ink = np.rint(curves * 2**FRACTION_BITS).astype(np.int32), rgb(INK)
    for stroke in pen(style)[1]:
        outline = [places[stroke.start : stroke.stop]]
        if stroke.fill is not None:
            edge = cv2.LINE_8 if stroke.outlined else cv2.LINE_AA  # an outline hides a hard edge, which is much quicker
            cv2.fillPoly(page, outline, rgb(colour, stroke.fill), edge, FRACTION_BITS)
        if stroke.outlined:
            cv2.polylines(page, outline, stroke.fill is not None, ink, 1, cv2.LINE_AA, FRACTION_BITS)


def pictures(points: np.ndarray, style: Style = STYLE, width: int = CELL, colour: str = PALETTE[0]) -> np.ndarray:
    """Faces `(M, 194, 2)` as RGB images `(M, H, width, 3)` of one cell each."""
    zoom = width / VIEW[2]
    pages = np.full((len(points), round(VIEW[3] * zoom), width, 3), 255, np.uint8)
    for page, curves in zip(pages, (vertices(points, style) - VIEW[:2]) * zoom, strict=True):
        paint(page, curves, colour, style)
    return pages


def glances(images: np.ndarray, blur: float) -> np.ndarray:
    """RGB images as rows of grey levels, under a Gaussian whose standard deviation is `blur` of their width."""
    sigma = blur * images.shape[2]
    step = max(1, int(sigma))  # the blur leaves no finer detail
    greys = (cv2.cvtColor(image, cv2.COLOR_RGB2GRAY).astype(np.float32) for image in images)
    return np.array([cv2.GaussianBlur(grey, (0, 0), sigma)[::step, ::step].ravel() for grey in greys])
