"""`facespace transform` and `facespace stimuli`: one changed picture for each photo."""

from pathlib import Path
from typing import Annotated

from typer import Option

from facespace.cli import options
from facespace.cli.batch import Batch, check_outputs, extended, output_stems, tell
from facespace.errors import check_choice

Out = Annotated[Path, Option(metavar="DIR", help="Where the pictures and their points go.")]


def _targets(given: list[Path], out: Path, others: list[Path]) -> dict[Path, Path]:
    from facespace.formats.images import photos_in

    photos = photos_in(*given)
    targets = {photo: extended(stem, ".png") for photo, stem in output_stems(photos, given, out).items()}
    check_outputs(targets.values(), photos + others)
    return targets


def transform(
    photos: options.Photos,
    start: Annotated[Path, Option("--from", metavar="FOLDER", help="One group of photos, or its average.")],
    end: Annotated[Path, Option("--to", metavar="FOLDER", help="The other group, or its average.")],
    out: Out,
    shape: Annotated[float, Option(min=-20, max=20, help="How much of the difference in shape to add.")] = 1,
    colour: Annotated[float, Option(min=-20, max=20, help="How much of the difference in colour to add.")] = 1,
    smooth: options.Smooth = False,
    detect: options.Detect = False,
    model: options.Model = "accurate",
    pick: options.Pick = None,
) -> None:
    """Move faces along the difference between two groups' averages."""
    from facespace.cli.faces import average_of, save_portrait
    from facespace.formats.guarded import Guard
    from facespace.formats.images import photos_in
    from facespace.morphing.transforms import Transform

    groups = photos_in(start), photos_in(end)
    targets, guard = _targets(photos, out, groups[0] + groups[1]), Guard(out)
    source = options.point_source([*targets, *groups[0], *groups[1]], detect, model, pick)
    with Batch() as batch:
        before, after = (average_of(dict.fromkeys(group, 1), source, batch, smooth=smooth) for group in groups)
        change = Transform(before, after, smooth)

        def job(photo: Path) -> None:
            save_portrait(targets[photo], change.apply(*source.read(photo), shape, colour), guard)

        tell(f"{len(list(batch.run(job, list(targets), 'Transforming')))} written to {out}")


def stimuli(
    photos: options.Photos,
    out: Out,
    size: Annotated[str | None, Option(metavar="WxH", help="Frame all faces alike, at this size.")] = None,
    align: options.Align = "procrustes",
    shape_of: Annotated[Path | None, Option(metavar="PHOTO", help="Give each face this one's shape.")] = None,
    symmetrise: Annotated[bool, Option("--symmetrise", help="Average each face with its mirror image.")] = False,
    mask: options.Mask = None,
    match_luminance: options.MatchLuminance = False,
    smooth: options.Smooth = False,
    detect: options.Detect = False,
    model: options.Model = "accurate",
    pick: options.Pick = None,
    scheme: options.SchemeFile = None,
) -> None:
    """Frame, reshape, symmetrise, mask and luminance-match a set of faces."""
    import numpy as np

    from facespace.cli.faces import save_portrait, shapes_of
    from facespace.formats.guarded import Guard
    from facespace.formats.images import read_image
    from facespace.geometry.align import mean_shape
    from facespace.geometry.resample import size_of
    from facespace.morphing import luminance, masks, placing, transforms

    check_choice("alignment", align, placing.ALIGNMENTS)
    check_choice("mask", mask or "oval", masks.MASKS)
    others = [shape_of] if shape_of else []
    targets, guard = _targets(photos, out, others), Guard(out)
    source = options.point_source([*targets, *others], detect, model, pick)
    canvas, layout = options.size_from(size), options.scheme_from(scheme)
    wanted = source.points(shape_of) if shape_of else None

    def prepared(photo: Path) -> tuple[placing.Portrait, np.ndarray | None]:
        face = placing.Portrait(read_image(photo), shapes[photo])
        if canvas:
            face = placing.place(*face, placing.framed(mean, canvas), canvas, align, layout)
        if wanted is not None:
            face = transforms.reshape(*face, wanted, smooth)
        if symmetrise:
            face = transforms.symmetrise(*face, smooth, layout)
        return face, masks.face_mask(face.points, size_of(face.image), mask) if mask else None

    def measure(photo: Path) -> np.ndarray:
        face, shown = prepared(photo)
        return luminance.luminance(face.image, shown)

    def finish(photo: Path) -> None:
        (image, points), shown = prepared(photo)
        image = luminance.set_luminance(image, np.mean(list(levels.values()), 0), shown) if levels else image
        image = image if shown is None else masks.lay_over(image, (128, 128, 128), shown)
        save_portrait(targets[photo], placing.Portrait(image, points), guard)

    with Batch() as batch:
        shapes = shapes_of(list(targets), source, batch)
        mean = mean_shape(np.array(list(shapes.values())))
        levels = dict(batch.run(measure, list(shapes), "Measuring")) if match_luminance else {}
        tell(f"{len(list(batch.run(finish, list(levels if match_luminance else shapes), 'Writing')))} written to {out}")
