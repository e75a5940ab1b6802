"""The options of the finishing step, which every command that makes stimuli shares."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

from facespace.cli import options

if TYPE_CHECKING:
    from facespace.morphing.finishing import Finish

Eyes = Annotated[str | None, Option(metavar="X1,Y1,X2,Y2", help="Where the eyes' centres go, in pixels; left first.")]
Mask = Annotated[str | None, Option(metavar="oval|outline", help="Show only the face.")]
Oval = Annotated[str | None, Option(metavar="X,Y,W,H", help="The oval mask's centre and size, in pixels.")]
Background = Annotated[
    str | None, Option(metavar="R,G,B|transparent", help="What surrounds the mask. By default mid grey.")
]
Grey = Annotated[bool, Option("--grey", help="Remove the face's colour.")]
Luminance = Annotated[float | None, Option(metavar="L", help="The face's mean level, from 0 to 255.")]
Contrast = Annotated[float | None, Option(metavar="C", help="The standard deviation of the face's levels.")]
Sharpness = Annotated[
    str | None, Option(metavar="S|match|keep", help="The Laplacian's SD; or give a series one sharpness, or do not.")
]
Model = Annotated[
    str | None, Option(metavar="fast|accurate|portrait|PATH", help="The landmark model, for photos without points.")
]
MATCHING = {"match": True, "keep": False}


def finish_from(
    size: str | None = None,
    eyes: str | None = None,
    mask: str | None = None,
    oval: str | None = None,
    background: str | None = None,
    grey: bool = False,
    luminance: float | None = None,
    contrast: float | None = None,
    sharpness: str | None = None,
) -> "Finish":
    """The `Finish` for these options' values."""
    from facespace.morphing.finishing import STANDARD, TRANSPARENT, Finish

    def listed(text: str | None, form: str, option: str, word: str | None = None) -> list[float] | str | None:
        return text if text in (None, word) else options.numbers(str(text), ",", form, option)

    tilted = oval is not None and oval.count(",") == 4  # as a manifest gives it
    return Finish(
        size=options.size_from(size),
        eyes=listed(eyes, "X1,Y1,X2,Y2", "--eyes", STANDARD),
        mask=mask,
        oval=None if oval is None else options.numbers(oval, ",", "X,Y,W,H" + ",TILT" * tilted, "--oval"),
        background=listed(background, "R,G,B", "--background", TRANSPARENT),
        grey=grey,
        luminance=luminance,
        contrast=contrast,
        sharpness=None if sharpness is None or sharpness in MATCHING else options.number(sharpness, "--sharpness"),
    )


def match_sharpness(sharpness: str | None) -> bool | None:
    """Whether `--sharpness` asks for a series to be matched, if it says."""
    return MATCHING.get(sharpness or "")


def amounts(text: str | None, option: str) -> list[float] | None:
    """Numbers with commas between them."""
    return None if text is None else [options.number(piece, option) for piece in text.split(",")]
