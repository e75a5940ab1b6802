"""`facespace morph` and `facespace average`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from facespace.cli import options
from facespace.cli.batch import Batch, check_outputs, progress, tell
from facespace.errors import InputError, check_choice

Range = Annotated[str | None, Option(metavar="FROM:TO", help="Beyond 0:1 is caricature; 0:0 holds the first photo's.")]


def morph(
    photos: options.Photos,
    out: Annotated[Path, Option(metavar="X.mp4|X.gif|DIR", help="A video, or a folder of numbered frames.")],
    frames: Annotated[int, Option(help="From each photo to the next, both ends included.")] = 45,
    shape: Range = None,
    colour: Range = None,
    align: options.Align = "procrustes",
    smooth: options.Smooth = False,
    face_only: Annotated[bool, Option("--face-only", help="Keep the first photo's hair and background.")] = False,
    mask: options.Mask = None,
    match_luminance: options.MatchLuminance = False,
    size: options.Size = None,
    fps: Annotated[float, Option(help="Frames a second.")] = 30,
    detect: options.Detect = False,
    model: options.Model = "accurate",
    pick: options.Pick = None,
    scheme: options.SchemeFile = None,
) -> None:
    """Morph through two or more photos."""
    from facespace.formats import video
    from facespace.formats.images import photos_in
    from facespace.landmarks.portraits import check_counts
    from facespace.morphing.continuum import Look, render, steps
    from facespace.morphing.frames import check_replaceable, write_frames
    from facespace.parallel import in_parallel

    def span(text: str, option: str) -> tuple[float, float]:
        start, stop = options.numbers(text, ":", "FROM:TO", option)
        return start, stop

    photos, as_video = photos_in(*photos), bool(out.suffix[1:2].isalpha()) and not out.is_dir()
    plan = steps(len(photos), frames, span(shape or "0:1", "--shape"), span(colour, "--colour") if colour else None)
    check_outputs([out], photos, video.WRITABLE if as_video else ())
    if not as_video:
        check_replaceable(out, photos)
    faces = list(in_parallel(options.point_source(photos, detect, model, pick).read, photos))
    check_counts({photo: points for photo, (_, points) in zip(photos, faces, strict=True)})
    look = Look(align, smooth, face_only, mask, match_luminance)
    pictures = render(faces, plan, look, options.size_from(size), options.scheme_from(scheme))
    if as_video:
        video.write_video(out, progress(pictures, "Morphing", len(plan)), fps)
    else:
        write_frames(out, progress(pictures, "Morphing", len(plan)), plan, photos, look)
    tell(f"{len(plan)} frames written to {out}")


def average(
    photos: options.Photos,
    out: Annotated[Path, Option(metavar="X.png", help="The picture. The mean shape goes beside it, as X.pts.")],
    weights: Annotated[str | None, Option(metavar="W,W,...", help="One for each photo or folder given.")] = None,
    texture: Annotated[bool, Option("--texture", help="Keep the skin's texture.")] = False,
    align: options.Align = "procrustes",
    smooth: options.Smooth = False,
    size: options.Size = None,
    detect: options.Detect = False,
    model: options.Model = "accurate",
    pick: options.Pick = None,
    scheme: options.SchemeFile = None,
) -> None:
    """Average any number of faces."""
    from facespace.cli.faces import average_of, save_portrait
    from facespace.formats import images
    from facespace.formats.guarded import Guard
    from facespace.morphing.placing import ALIGNMENTS

    check_choice("alignment", align, ALIGNMENTS)
    amounts = [options.number(weight, "--weights") for weight in weights.split(",")] if weights else None
    if amounts and len(amounts) != len(photos):
        raise InputError(f"--weights has {len(amounts)} numbers for {len(photos)} photos or folders")
    groups = [images.photos_in(path) for path in photos]
    shares: dict[Path, float] = {}
    for index, group in enumerate(groups):
        for photo in group:
            shares[photo] = shares.get(photo, 0) + (amounts[index] / len(group) if amounts else 1)
    check_outputs([out], shares, images.WRITABLE)
    source = options.point_source(list(shares), detect, model, pick)
    settings = {"size": options.size_from(size), "scheme": options.scheme_from(scheme)}
    with Batch() as batch:
        mean = average_of(shares, source, batch, align=align, smooth=smooth, texture=texture, **settings)
        save_portrait(out, mean, Guard(out.parent))
        tell(f"The average of {len(shares) - batch.failures} faces written to {out}")
