"""`facespace transform` and `facespace stimuli`: changed pictures of each photo."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from facespace.cli import finishing, options
from facespace.cli.batch import Batch, tell
from facespace.errors import InputError

Out = Annotated[Path, Option(metavar="DIR", help="Where the pictures, their points and the manifest go.")]
Align = Annotated[
    str | None, Option(metavar="procrustes|eyes|none", help="How faces are framed alike. With --size, procrustes.")
]


def _levels(meaning: str) -> Any:
    return Option(metavar="A[,A...]", help=meaning)


def transform(
    photos: options.Photos,
    start: Annotated[Path, Option("--from", metavar="FOLDER", help="One group of photos, or its average.")],
    end: Annotated[Path, Option("--to", metavar="FOLDER", help="The other group, or its average.")],
    out: Out,
    shape: Annotated[str, _levels("How much of the difference in shape to add: one level, or several.")] = "1",
    colour: Annotated[str | None, _levels("How much of the difference in colour. By default, as the shape.")] = None,
    smooth: options.Smooth = False,
    match_luminance: options.MatchLuminance = False,
    align: Align = None,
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
    """Move faces along the difference between two groups' averages."""
    from facespace.cli.faces import Reporting, stimulus_source
    from facespace.morphing.sets import write_transforms

    with Batch() as batch:
        written = write_transforms(
            photos,
            start,
            end,
            out,
            finishing.finish_from(size, eyes, mask, oval, background, grey, luminance, contrast, sharpness),
            shape=finishing.amounts(shape, "--shape"),
            colour=finishing.amounts(colour, "--colour"),
            align=align,
            smooth=smooth,
            match_luminance=match_luminance,
            match_sharpness=finishing.match_sharpness(sharpness),
            source=stimulus_source([*photos, start, end], out, detect, model, pick),
            scheme=options.scheme_from(scheme),
            supervisor=Reporting(batch),
        )
        tell(f"{len(written)} written to {out}")


def stimuli(
    photos: options.Photos,
    out: Out,
    shape_of: Annotated[Path | None, Option(metavar="PHOTO|FOLDER", help="Give each face this (mean) shape.")] = None,
    caricature: Annotated[
        str | None, _levels("Away from the norm: 0.5 is +50%, -1 the norm, -2 the anti-face.")
    ] = None,
    norm: Annotated[Path | None, Option(metavar="PHOTO|FOLDER", help="By default, the set's own mean shape.")] = None,
    symmetry: Annotated[str | None, _levels("Of shape: 1 is symmetric, and -1 doubles the asymmetry.")] = None,
    symmetry_colour: Annotated[str | None, _levels("Of colour. By default, as the shape, from 0 to 1.")] = None,
    symmetrise: Annotated[bool, Option("--symmetrise", help="The same as --symmetry 1.")] = False,
    smooth: options.Smooth = False,
    match_luminance: options.MatchLuminance = False,
    align: Align = None,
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
    """Frame, reshape, caricature, symmetrise, mask and match a set of faces."""
    from facespace.cli.faces import Reporting, stimulus_source
    from facespace.morphing.sets import write_stimuli

    if symmetrise and symmetry is not None:
        raise InputError("--symmetrise is the same as --symmetry 1; give only one of them")
    with Batch() as batch:
        written = write_stimuli(
            photos,
            out,
            finishing.finish_from(size, eyes, mask, oval, background, grey, luminance, contrast, sharpness),
            shape_of=shape_of,
            caricature=finishing.amounts(caricature, "--caricature"),
            norm=norm,
            symmetry=1 if symmetrise else finishing.amounts(symmetry, "--symmetry"),
            symmetry_colour=finishing.amounts(symmetry_colour, "--symmetry-colour"),
            align=align,
            smooth=smooth,
            match_luminance=match_luminance,
            match_sharpness=finishing.match_sharpness(sharpness),
            source=stimulus_source([*photos, shape_of, norm], out, detect, model, pick),
            scheme=options.scheme_from(scheme),
            supervisor=Reporting(batch),
        )
        tell(f"{len(written)} written to {out}")
