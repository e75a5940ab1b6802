"""`facespace measure`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from facespace.cli import options
from facespace.cli.batch import Batch, tell
from facespace.cli.shapes import Table, check_table, put_table
from facespace.errors import InputError

NEEDS = {
    "averageness": "other faces to compare with: give several photos, or --reference",
    "asymmetry": "a scheme with mirror pairs: give --scheme",
    "fwhr": "a scheme with the parts jaw, mouth, left_eye and right_eye: give --scheme",
}


def measure(
    photos: options.Photos,
    out: Table = None,
    reference: Annotated[
        Path | None, Option(metavar="FOLDER", help="Take averageness against these faces, not the measured ones.")
    ] = None,
    start: Annotated[
        Path | None, Option("--from", metavar="FOLDER", help="The group at 0 in the column `axis`.")
    ] = None,
    end: Annotated[Path | None, Option("--to", metavar="FOLDER", help="The group at 1.")] = None,
    plain: Annotated[bool, Option("--plain", help="Plain Procrustes distances, over every point.")] = False,
    detect: options.Detect = False,
    model: options.Model = "accurate",
    pick: options.Pick = None,
    scheme: options.SchemeFile = None,
) -> None:
    """Measure faces: averageness, asymmetry, width-to-height ratio, and the place between two groups."""
    import numpy as np

    from facespace.formats.images import photos_in
    from facespace.shapes import measures
    from facespace.shapes.outputs import table

    if (start is None) != (end is None):
        raise InputError("an axis needs both --from and --to")
    measured = list(dict.fromkeys(photos_in(*photos)))
    groups = {folder: photos_in(folder) for folder in (reference, start, end) if folder}
    everything = list(dict.fromkeys(measured + [photo for group in groups.values() for photo in group]))
    check_table(out, everything)
    known = options.scheme_from(scheme)
    with Batch() as batch:
        faces = options.point_source(everything, detect, model, pick).chosen(everything, batch.run)

        def points_of(group: list[Path], name: object) -> list[np.ndarray]:
            if not (points := [faces[photo].points for photo in group if photo in faces]):
                raise InputError(f"{name}: none of the photos gave a face")
            return points

        columns = measures.measure(
            points_of(measured, photos[0]),
            reference=points_of(groups[reference], reference) if reference else None,
            axis=(points_of(groups[start], start), points_of(groups[end], end)) if start and end else None,
            scheme=known or next(iter(faces.values())).scheme,
            plain=plain,
        )
        for name, need in NEEDS.items():
            if np.isnan(columns[name]).all():
                tell(f"{name} is left empty, because it needs {need}")
        put_table(table([photo for photo in measured if photo in faces], columns), out)
