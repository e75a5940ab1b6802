"""`facespace identify`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from facespace.cli import options, tables
from facespace.cli.batch import Batch, check_outputs, print_scores, tell
from facespace.errors import InputError, blame

app = typer.Typer(
    help="Identify from part of a face or from some features. For small, consented galleries; not for security.",
    no_args_is_help=True,
)
Gallery = Annotated[Path, Argument(metavar="G.npz", help="An enrolled gallery.")]


@app.command()
def enrol(
    source: Annotated[Path, Argument(metavar="FOLDER|TABLE", help="One subfolder a person, or one row an object.")],
    out: Annotated[Path, Option(metavar="G.npz", help="The gallery to write.")],
    label: options.Label = None,
    keep: Annotated[list[str] | None, Option(metavar="COLUMN", help="Use an index or ID column as a feature.")] = None,
    header: tables.Header = None,
    separator: tables.Separator = None,
    decimal: tables.Decimal = None,
    as_is: Annotated[bool, Option("--as-is", help="The photos are framed alike already: use no landmarks.")] = False,
    detect: options.Detect = False,
    pick: options.Pick = None,
) -> None:
    """Make a gallery from photos or from a table of named features."""
    from facespace.cli.galleries import enrol_folder, enrol_table

    check_outputs([out], [source], [".npz"])
    with Batch() as batch:
        gallery = (
            enrol_folder(source, as_is, detect, pick, batch)
            if source.is_dir()
            else enrol_table(source, label, keep or [], header, separator, decimal)
        )
        for note in gallery.notes:
            tell(note)
        gallery.save(out)
        tell(f"{len(set(gallery.names))} enrolled in {out}")


@app.command()
def match(
    gallery: Gallery,
    query: Annotated[
        list[str], Argument(metavar="PHOTO|FEATURE...", help="Photos, or eye=4, or eye=4@2 with a weight.")
    ],
    part: Annotated[list[str] | None, Option(help="eyes, nose, mouth, upper, lower, left or right.")] = None,
    mask: Annotated[Path | None, Option(metavar="IMAGE", help="White where the photo counts.")] = None,
    threshold: Annotated[float | None, Option(help="The least score of a match.  [default: measured]")] = None,
    top: Annotated[int, Option(min=1, help="How many to list.")] = 10,
    out: Annotated[
        Path | None, Option(metavar="X.png", help="Show the part, the predicted face and the people.")
    ] = None,
    pick: options.Pick = None,
    detect: options.Detect = False,
) -> None:
    """Rank a gallery by part of a photo, or by some named features."""
    from facespace.cli.galleries import match_features, match_photos

    photos = [Path(item) for item in query if "=" not in item or Path(item).exists()]
    if not photos:
        if part or mask or out or threshold is not None:
            raise InputError("--part, --mask, --threshold and --out are for photos, not for named features")
        match_features(gallery, query, top)
    elif len(photos) < len(query):
        raise InputError(f"give photos, or features such as eye=4, but not both ({photos[0]} is not a feature)")
    else:
        parts = [name.strip().lower() for names in part or ["whole"] for name in names.split(",")]
        match_photos(gallery, photos, parts, mask, threshold, top, out, pick, detect)


@app.command()
def describe(
    gallery: Gallery,
    photo: Annotated[Path | None, Argument(help="Describe this face in place of the enrolled people.")] = None,
    detect: options.Detect = False,
    pick: options.Pick = None,
) -> None:
    """Print the named feature types, from 0 to 4, that a photo gallery derives from landmarks."""
    from facespace.identify.photos import PhotoGallery

    people = PhotoGallery.load(gallery)
    with blame(gallery):
        rows = people.features
    if photo:
        with blame(photo):
            rows = {photo.name: people.describe(options.point_source([photo], detect, "accurate", pick).points(photo))}
    print_scores(rows)
