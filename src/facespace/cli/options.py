"""Options that several commands share, and the parsing of their values."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from facespace.cli.batch import tell
from facespace.errors import InputError

if TYPE_CHECKING:
    from facespace.geometry.schemes import Scheme
    from facespace.landmarks.portraits import PointSource

Photos = Annotated[list[Path], Argument(help="Photos, or folders of them.", show_default=False)]
Detect = Annotated[bool, Option("--detect", help="Find the points even where a landmark file lies beside a photo.")]
Model = Annotated[str, Option(metavar="fast|accurate|portrait|PATH", help="The landmark model.")]
Detector = Annotated[str, Option(metavar="small|yunet|PATH", help="The face finder. YuNet is downloaded once.")]
Pick = Annotated[
    list[str] | None,
    Option("--face", metavar="[PHOTO=]N", help="Use the Nth largest face, in every photo or the named one."),
]
Align = Annotated[str, Option(metavar="procrustes|eyes|none", help="How the faces are brought together.")]
Smooth = Annotated[bool, Option("--smooth", help="Warp by a thin-plate spline, which leaves no creases.")]
Size = Annotated[str | None, Option(metavar="WxH", help="The picture's size in pixels.")]
SchemeFile = Annotated[str | None, Option("--scheme", metavar="FILE", help="What the points are, if not built in.")]
MatchLuminance = Annotated[bool, Option("--match-luminance", help="Give all one mean luminance and contrast.")]
Label = Annotated[str | None, Option(metavar="COLUMN", help="The column of names.")]


def number(text: str, option: str) -> float:
    """A finite number."""
    try:
        if math.isfinite(value := float(text)):
            return value
    except ValueError:
        pass
    raise InputError(f"{option} needs a number, not {text!r}")


def numbers(text: str, separator: str, form: str, option: str) -> list[float]:
    """As many numbers as `form` shows."""
    if text.lower().count(separator) != form.count(separator):
        raise InputError(f"{option} takes the form {form}, not {text!r}")
    return [number(piece, option) for piece in text.lower().split(separator)]


def pairs(items: list[str] | None, form: str, option: str) -> dict[str, str]:
    """`NAME=VALUE` items."""
    for item in items or []:
        if "=" not in item:
            raise InputError(f"{option} takes the form {form}, not {item!r}")
    return dict(item.rpartition("=")[::2] for item in items or [])


def size_from(text: str | None) -> tuple[int, int] | None:
    """`--size` as (width, height)."""
    from facespace.formats.images import check_size

    if text is None:
        return None
    width, height = map(int, numbers(text, "x", "WxH", "--size"))
    check_size((width, height))
    return width, height


def scheme_from(name: str | None) -> "Scheme | None":
    """`--scheme`, loaded."""
    from facespace.geometry.schemes import load_scheme

    return load_scheme(name) if name else None


def point_source(photos: list[Path], detect: bool, model: str, pick: list[str] | None) -> "PointSource":
    """Where a command's points come from. With many photos each gets one core; with one, it gets them all."""
    from facespace.landmarks.portraits import PointSource
    from facespace.landmarks.shipped import model_path

    chosen = {}
    for name, _, value in (item.rpartition("=") for item in pick or []):
        if not value.isdecimal() or int(value) < 1:
            raise InputError(f"--face needs a face's number from 1, not {value!r}")
        if name and Path(name).name not in {photo.name for photo in photos}:
            raise InputError(f"--face names {name}, which is not one of the photos")
        chosen[Path(name).name] = int(value)
    return PointSource(detect, model_path(model), chosen, 1 if len(photos) > 1 else None, tell, model != "accurate")
