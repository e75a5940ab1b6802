"""`facespace morph` and `facespace average`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from facespace.cli import finishing, options
from facespace.cli.batch import Batch, tell

Range = Annotated[str | None, Option(metavar="FROM:TO", help="Beyond 0:1 is caricature; 0:0 holds the first photo's.")]


def morph(
    photos: options.Photos,
    out: Annotated[Path, Option(metavar="X.mp4|X.gif|DIR", help="A video, or a folder of numbered frames.")],
    frames: Annotated[int, Option(help="From each photo to the next, both ends included.")] = 45,
    shape: Range = None,
    colour: Range = None,
    fps: Annotated[float, Option(help="Frames a second.")] = 30,
    face_only: Annotated[bool, Option("--face-only", help="Keep the first photo's hair and background.")] = False,
    smooth: options.Smooth = False,
    match_luminance: options.MatchLuminance = False,
    align: options.Align = "procrustes",
    size: options.Size = None,
    eyes: finishing.Eyes = None,
    mask: finishing.Mask = None,
    oval: finishing.Oval = None,
    background: finishing.Background = None,
    grey: finishing.Grey = False,
    luminance: finishing.Luminance = None,
    contrast: finishing.Contrast = None,
    sharpness: finishing.Sharpness = None,
    detect: options.Detect = False,
    model: finishing.Model = None,
    pick: options.Pick = None,
    scheme: options.SchemeFile = None,
) -> None:
    """Morph through two or more photos."""
    from facespace.cli.faces import Reporting, stimulus_source
    from facespace.morphing.frames import write_continuum

    def span(text: str, option: str) -> tuple[float, float]:
        start, stop = options.numbers(text, ":", "FROM:TO", option)
        return start, stop

    count = write_continuum(
        photos,
        out,
        finishing.finish_from(size, eyes, mask, oval, background, grey, luminance, contrast, sharpness),
        frames=frames,
        shape=span(shape or "0:1", "--shape"),
        colour=span(colour, "--colour") if colour else None,
        align=align,
        smooth=smooth,
        face_only=face_only,
        match_luminance=match_luminance,
        match_sharpness=finishing.match_sharpness(sharpness),
        fps=fps,
        source=stimulus_source(photos, out, detect, model, pick),
        scheme=options.scheme_from(scheme),
        supervisor=Reporting(Batch()),
    )
    tell(f"{count} frames written to {out}")


def average(
    photos: options.Photos,
    out: Annotated[Path, Option(metavar="X.png", help="The picture. Its points and manifest go beside it.")],
    weights: Annotated[str | None, Option(metavar="W,W,...", help="One for each photo or folder given.")] = None,
    texture: Annotated[bool, Option("--texture", help="Keep the skin's texture.")] = False,
    smooth: options.Smooth = False,
    align: options.Align = "procrustes",
    size: options.Size = None,
    eyes: finishing.Eyes = None,
    mask: finishing.Mask = None,
    oval: finishing.Oval = None,
    background: finishing.Background = None,
    grey: finishing.Grey = False,
    luminance: finishing.Luminance = None,
    contrast: finishing.Contrast = None,
    sharpness: finishing.Sharpness = None,
    detect: options.Detect = False,
    model: finishing.Model = None,
    pick: options.Pick = None,
    scheme: options.SchemeFile = None,
) -> None:
    """Average any number of faces."""
    from facespace.cli.faces import Reporting, stimulus_source
    from facespace.morphing.groups import write_average

    with Batch() as batch:
        count = write_average(
            photos,
            out,
            finishing.finish_from(size, eyes, mask, oval, background, grey, luminance, contrast, sharpness),
            weights=finishing.amounts(weights, "--weights"),
            texture=texture,
            align=align,
            smooth=smooth,
            source=stimulus_source(photos, out, detect, model, pick),
            scheme=options.scheme_from(scheme),
            supervisor=Reporting(batch),
        )
        tell(f"The average of {count} faces written to {out}")
