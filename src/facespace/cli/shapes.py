"""`facespace shapes`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from facespace.cli import options
from facespace.cli.batch import Batch, check_outputs, tell
from facespace.errors import InputError

app = typer.Typer(help="Fit a space of face shapes, score faces in it, and sample new ones.", no_args_is_help=True)
Saved = Annotated[Path, Argument(metavar="SPACE.npz", help="A fitted face space.")]
Table = Annotated[Path | None, Option(metavar="X.csv", help="The table to write.  [default: standard output]")]


def check_table(out: Path | None, inputs: list[Path]) -> None:
    """Refuse a table that is no CSV, or that would take the place of a photo's landmark file."""
    check_outputs([out] if out else [], inputs, [".csv"])
    if out and out.exists():
        for photo in inputs:
            if out.stem in (photo.stem, photo.name) and out.parent.resolve() == photo.parent.resolve():
                raise InputError(f"{out}: the table would replace the points of {photo}; choose another --out")


def put_table(rows: list[list[object]], out: Path | None) -> None:
    """A header and rows, to the file `out` or else to standard output."""
    from facespace.formats.spreadsheet import csv_text, write_csv

    if out is None:
        print(csv_text(rows), end="")
    else:
        write_csv(out, rows)
        tell(f"{len(rows) - 1} face{'s' * (len(rows) != 2)} written to {out}")


@app.command()
def fit(
    photos: options.Photos,
    out: Annotated[Path, Option(metavar="X.npz", help="The space. X.scores.csv and X.components/ go beside it.")],
    components: Annotated[int | None, Option(min=1, help="How many to keep.")] = None,
    variance: Annotated[float | None, Option(min=0, max=1, help="Or keep this share.  [default: 0.95]")] = None,
    detect: options.Detect = False,
    model: options.Model = "accurate",
    pick: options.Pick = None,
    scheme: options.SchemeFile = None,
) -> None:
    """Fit a face space: Procrustes PCA of the faces' points."""
    from facespace.cli.faces import shapes_of
    from facespace.formats.images import photos_in
    from facespace.formats.spreadsheet import write_csv
    from facespace.shapes.outputs import score_columns, table, write_components
    from facespace.shapes.space import FaceSpace

    scores, pictures = out.with_suffix(".scores.csv"), out.with_suffix(".components")
    photos = [photo for photo in dict.fromkeys(photos_in(*photos)) if photo.parent.resolve() != pictures.resolve()]
    check_outputs([out], photos, [".npz"])
    with Batch() as batch:
        shapes = shapes_of(photos, options.point_source(photos, detect, model, pick), batch)
        points, known = list(shapes.values()), options.scheme_from(scheme)
        space = FaceSpace.fit(points, list(shapes), components, variance=variance, scheme=known)
        space.save(out)
        write_csv(scores, table(list(shapes), score_columns(space.pca.codes)))
        write_components(space, pictures)
        kept = f"{len(space.modes)} components keep {space.explained.sum():.1%} of the variance"
        tell(
            f"{kept} of {len(shapes)} faces with {space.scheme.count} points; written to {out}, {scores} and {pictures}"
        )


@app.command()
def score(
    saved: Saved,
    photos: options.Photos,
    out: Table = None,
    standardise: Annotated[bool, Option("--standardise", help="In the fitted faces' standard deviations.")] = False,
    detect: options.Detect = False,
    model: options.Model = "accurate",
    pick: options.Pick = None,
) -> None:
    """Each face's score on each component, as one CSV row."""
    from facespace.cli.faces import shapes_of
    from facespace.formats.images import photos_in
    from facespace.shapes.outputs import score_columns, table
    from facespace.shapes.space import FaceSpace

    space, photos = FaceSpace.load(saved), list(dict.fromkeys(photos_in(*photos)))
    check_table(out, photos)
    with Batch() as batch:
        shapes = shapes_of(photos, options.point_source(photos, detect, model, pick), batch)
        photo, points = next(iter(shapes.items()))
        if len(points) != space.scheme.count:
            counts = f"it has {len(points)} points, and {saved} was fitted on faces with {space.scheme.count}"
            raise InputError(f"{photo}: {counts}; use one --model with --detect for both, or landmark files for both")
        scores = space.score(list(shapes.values())) / (space.deviations if standardise else 1)
        put_table(table(list(shapes), score_columns(scores)), out)
