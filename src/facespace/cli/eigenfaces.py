"""`facespace eigenfaces`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from facespace.cli import options
from facespace.cli.batch import Batch, check_outputs, tell

if TYPE_CHECKING:
    import numpy as np

    from facespace.eigenfaces.model import Eigenfaces
    from facespace.landmarks.portraits import PointSource

app = typer.Typer(help="Fit eigenfaces, and reconstruct, explain or edit a face with them.", no_args_is_help=True)
Saved = Annotated[Path, Argument(metavar="M.npz", help="A fitted model.")]
Picture = Annotated[Path, Option(metavar="X.png", help="The picture to write.")]


@app.command()
def fit(
    folder: Annotated[Path, Argument(help="Photos, at any depth.")],
    out: Annotated[Path, Option(metavar="M.npz", help="The model to write.")],
    components: Annotated[int | None, Option(min=1, help="How many to keep.  [default: 50]")] = None,
    variance: Annotated[float | None, Option(min=0, max=1, help="Keep enough for this share instead.")] = None,
    align: Annotated[str, Option(metavar="landmarks|warp|none", help="`warp` gives all the mean shape.")] = "landmarks",
    size: Annotated[str | None, Option(metavar="WxH", help="[default: 100x120; for `none`, the first photo's]")] = None,
    grey: Annotated[bool, Option("--grey", help="Drop the colour.")] = False,
    mirror: Annotated[bool, Option("--mirror", help="Add each photo's mirror image.")] = False,
    detect: options.Detect = False,
    model: options.Model = "accurate",
    pick: options.Pick = None,
) -> None:
    """Fit a model on a folder of photos."""
    from facespace.eigenfaces.photos import fit_eigenfaces
    from facespace.formats.images import photos_in

    photos, canvas = photos_in(folder), options.size_from(size)
    check_outputs([out], photos, [".npz"])
    with Batch() as batch:
        fitted = fit_eigenfaces(
            folder,
            components,
            variance=variance,
            align=align,
            size=canvas,
            grey=grey,
            mirror=mirror,
            source=options.point_source(photos, detect, model, pick),
            run=batch.run,
        )
        fitted.save(out)
        kept = f"{len(fitted.explained)} components of {len(fitted.names)} photos keep {fitted.explained.sum():.1%}"
        tell(f"{kept} of the variance; written to {out}")


@app.command()
def reconstruct(
    saved: Saved,
    photo: Path,
    out: Picture,
    detect: options.Detect = False,
    model: options.Model = "accurate",
    pick: options.Pick = None,
) -> None:
    """Show a face beside its reconstructions, with the error against the number of components."""
    from facespace.figures.canvas import save_figure
    from facespace.figures.eigen import reconstruction

    fitted, image, points = _open(saved, photo, out, options.point_source([photo], detect, model, pick))
    picture = fitted.framing.apply(image, points)
    save_figure(reconstruction(fitted, picture), out)
    print(f"RMS error {fitted.errors(picture)[-1]:.2f} of 255, with {len(fitted.explained)} components")


@app.command()
def explain(
    saved: Saved,
    photo: Path,
    out: Picture,
    photos: Annotated[Path | None, Option(metavar="FOLDER", help="The fitted folder, to show its photos.")] = None,
    detect: options.Detect = False,
    model: options.Model = "accurate",
    pick: options.Pick = None,
) -> None:
    """Which faces, combined, make this person? Prints each training photo's weight as CSV."""
    from facespace.eigenfaces.photos import training_picture
    from facespace.figures.canvas import save_figure
    from facespace.figures.eigen import ingredients
    from facespace.formats.spreadsheet import csv_text

    source = options.point_source([photo], detect, model, pick)
    fitted, image, points = _open(saved, photo, out, source)
    check_outputs([out], [photos / name for name in fitted.names] if photos else [])
    picture = fitted.framing.apply(image, points)
    weights, labels = fitted.weights(picture), fitted.labels
    save_figure(ingredients(fitted, picture, lambda row: training_picture(fitted, row, photos, source)), out)
    rows = [(labels[row], round(float(weights[row]), 6)) for row in (-weights).argsort()]
    print(csv_text([("photo", "weight"), *rows]), end="")


@app.command()
def edit(
    saved: Saved,
    photo: Path,
    out: Picture,
    add: Annotated[list[str], Option(metavar="N=SD", help="Add component N (from 1), in standard deviations.")],
    detect: options.Detect = False,
    model: options.Model = "accurate",
    pick: options.Pick = None,
) -> None:
    """Add chosen amounts of components to the face in a photo."""
    from facespace.formats.images import write_image

    asked = options.pairs(add, "N=SD", "--add").items()
    amounts = {int(options.number(number, "--add")): options.number(amount, "--add") for number, amount in asked}
    fitted, image, points = _open(saved, photo, out, options.point_source([photo], detect, model, pick))
    write_image(out, fitted.edit(image, amounts, points))


def _open(
    saved: Path, photo: Path, out: Path, source: "PointSource"
) -> "tuple[Eigenfaces, np.ndarray, np.ndarray | None]":
    """The model, the photo, and its points if the model aligns faces."""
    from facespace.eigenfaces.model import Eigenfaces
    from facespace.eigenfaces.photos import read_face

    check_outputs([out], [saved, photo], [".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp"])
    fitted = Eigenfaces.load(saved)
    return fitted, *read_face(fitted, photo, source)
