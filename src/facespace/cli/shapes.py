"""`facespace shapes`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from facespace.cli import finishing, options
from facespace.cli.batch import Batch, tell
from facespace.errors import InputError

app = typer.Typer(help="Fit a space of face shapes, score faces in it, and sample new ones.", no_args_is_help=True)
Saved = Annotated[Path, Argument(metavar="SPACE.npz", help="A fitted face space.")]
Table = Annotated[Path | None, Option(metavar="X.csv", help="The table to write.  [default: standard output]")]


def check_table(out: Path | None, inputs: list[Path]) -> None:
    """Refuse a table that is no CSV, or that would take the place of a photo's landmark file."""
    from facespace.formats.outputs import check_outputs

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
    model: finishing.Model = None,
    pick: options.Pick = None,
    scheme: options.SchemeFile = None,
) -> None:
    """Fit a face space: Procrustes PCA of the faces' points."""
    from facespace.cli.faces import Reporting, stimulus_source
    from facespace.formats.images import photos_in
    from facespace.formats.outputs import check_outputs
    from facespace.formats.spreadsheet import write_csv
    from facespace.shapes.outputs import score_columns, table, write_components
    from facespace.shapes.photos import fit_photos

    check_outputs([out], photos, [".npz"])
    scores, pictures = out.with_suffix(".scores.csv"), out.with_suffix(".components")
    with Batch() as batch:
        space, fitted = fit_photos(
            photos_in(*photos, out=pictures),
            components,
            variance=variance,
            source=stimulus_source(photos, pictures, detect, model, pick),
            scheme=options.scheme_from(scheme),
            supervisor=Reporting(batch),
        )
        space.save(out)
        write_csv(scores, table(fitted, score_columns(space.pca.codes)))
        write_components(space, pictures)
        kept = f"{len(space.modes)} components keep {space.explained.sum():.1%} of the variance"
        tell(f"{kept} of {len(fitted)} faces ({space.scheme.name}); written to {out}, {scores} and {pictures}")


@app.command()
def score(
    saved: Saved,
    photos: options.Photos,
    out: Table = None,
    standardise: Annotated[bool, Option("--standardise", help="In the fitted faces' standard deviations.")] = False,
    detect: options.Detect = False,
    model: finishing.Model = None,
    pick: options.Pick = None,
) -> None:
    """Each face's score on each component, as one CSV row."""
    import numpy as np

    from facespace.formats.images import photos_in
    from facespace.shapes.outputs import score_columns, table
    from facespace.shapes.photos import model_for, score_photos
    from facespace.shapes.space import FaceSpace

    space, photos = FaceSpace.load(saved), photos_in(*photos, out=saved.with_suffix(".components"))
    check_table(out, photos)
    source = options.point_source(photos, detect, model or model_for(space), pick)
    with Batch() as batch:
        if scored := score_photos(space, photos, source, batch.run):
            scores = np.array(list(scored.values())) / (space.deviations if standardise else 1)
            put_table(table(list(scored), score_columns(scores)), out)


@app.command()
def sample(
    saved: Saved,
    out: Annotated[Path, Option(metavar="DIR", help="Where the pictures, their points and manifest.csv go.")],
    count: Annotated[int, Option(help="How many faces.")] = 10,
    seed: Annotated[int, Option(help="Another seed gives other faces.")] = 0,
    spread: Annotated[float, Option(help="Times the fitted faces' standard deviations.")] = 1.0,
    held: Annotated[
        list[str] | None, Option("--set", metavar="N=SD", help="Hold component N (from 1) at so many deviations.")
    ] = None,
    size: options.Size = None,
    eyes: finishing.Eyes = None,
    mask: finishing.Mask = None,
    oval: finishing.Oval = None,
    background: finishing.Background = None,
    grey: finishing.Grey = False,
    luminance: finishing.Luminance = None,
    contrast: finishing.Contrast = None,
    sharpness: finishing.Sharpness = None,
) -> None:
    """Draw new faces from the space."""
    from facespace.cli.faces import Reporting
    from facespace.shapes.samples import write_samples

    fixed = {}
    for number, amount in options.pairs(held, "N=SD", "--set").items():
        if not number.isdecimal():
            raise InputError(f"--set needs a component's number from 1, not {number!r}")
        fixed[int(number)] = options.number(amount, "--set")
    with Batch() as batch:
        written = write_samples(
            saved,
            out,
            count,
            finishing.finish_from(size, eyes, mask, oval, background, grey, luminance, contrast, sharpness),
            seed=seed,
            spread=spread,
            fixed=fixed,
            match_sharpness=finishing.match_sharpness(sharpness),
            supervisor=Reporting(batch),
        )
        tell(f"{len(written)} written to {out}")
