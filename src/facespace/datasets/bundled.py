"""Public-domain pictures that come inside scikit-image and matplotlib."""

from importlib.resources import files
from pathlib import Path

import numpy as np

from facespace.formats.images import read_image

FACE_FREE = (
    "brick.png", "cell.png", "chelsea.png", "chessboard_RGB.png", "clock_motion.png", "coffee.png", "coins.png",
    "color.png", "grass.png", "gravel.png", "horse.png", "hubble_deep_field.jpg", "ihc.png", "logo.png",
    "microaneurysms.png", "moon.png", "motorcycle_left.png", "motorcycle_right.png", "page.png", "phantom.png",
    "retina.jpg", "rocket.jpg", "text.png",
)  # fmt: skip
PORTRAIT_CREDIT = "Portraits: Eileen Collins (NASA) and Grace Hopper (US Navy), public domain."


def portrait_paths() -> dict[str, Path]:
    """The two portraits' files."""
    return {
        "Eileen Collins": Path(str(files("skimage") / "data/astronaut.png")),
        "Grace Hopper": Path(str(files("matplotlib") / "mpl-data/sample_data/grace_hopper.jpg")),
    }


def portraits() -> dict[str, np.ndarray]:
    """The two portraits."""
    return {name: read_image(path) for name, path in portrait_paths().items()}


def face_free() -> dict[str, np.ndarray]:
    """scikit-image's pictures that show no human face."""
    return {name: read_image(str(files("skimage") / "data" / name)) for name in FACE_FREE}
