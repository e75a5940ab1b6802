"""What `facespace identify` does with each kind of gallery."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from facespace.cli import options, tables
from facespace.cli.batch import Batch, check_outputs, tell
from facespace.errors import InputError, blame
from facespace.formats import saved
from facespace.identify import FEATURE_KIND, PHOTO_KIND, features

if TYPE_CHECKING:
    from facespace.identify.photos import Match, PhotoGallery


def enrol_table(
    path: Path, label: str | None, keep: Sequence[str], header: str | None, separator: str | None, decimal: str | None
) -> features.FeatureGallery:
    """A gallery of a table's rows."""
    table = tables.read(path, header, separator)
    with blame(path):
        return features.FeatureGallery.from_table(table, label, keep=keep, decimal=decimal)


def enrol_folder(folder: Path, as_is: bool, detect: bool, pick: list[str] | None, batch: Batch) -> "PhotoGallery":
    """A gallery in which a subfolder's name, or a loose photo's, is the person's."""
    from facespace.cli.faces import shapes_of
    from facespace.formats.images import photos_in, read_image
    from facespace.identify.photos import MAX_PHOTOS, PhotoGallery

    photos, points = photos_in(folder), None
    if len(photos) > MAX_PHOTOS:
        raise InputError(f"{folder}: {len(photos):,} photos are over a gallery's limit of {MAX_PHOTOS:,}")
    if as_is:
        photos = [photo for photo, _ in batch.run(read_image, photos, "Reading")]
    else:
        shapes = shapes_of(photos, options.point_source(photos, detect, "accurate", pick), batch)
        photos, points = list(shapes), np.array(list(shapes.values()))
    with blame(folder):
        return PhotoGallery.enrol(photos, [p.relative_to(folder).with_suffix("").parts[0] for p in photos], points)


def match_features(path: Path, query: Sequence[str], top: int) -> None:
    """Print the best objects for `eye=4` or `eye=4@2` items."""
    header, arrays = saved.load(path, FEATURE_KIND, PHOTO_KIND)
    wanted: dict[str, dict[str, float]] = {}
    for name, _, rest in (item.partition("=") for item in query):
        value, _, weight = rest.partition("@")
        wanted.setdefault(name, {})[value] = options.number(weight or "1", f"the weight of {name}")
    with blame(path):
        if header["kind"] == FEATURE_KIND:
            gallery = features.FeatureGallery.from_arrays(header, arrays)
        else:
            from facespace.identify.photos import PhotoGallery

            gallery = features.FeatureGallery(PhotoGallery.load(path).features)
        ranking = gallery.match(wanted)
    for feature, value in gallery.unheld(wanted):
        tell(f"Nobody has {feature}={value}.")
    print("\n".join(f"{name}\t{100 * score:.4g}%" for name, score in ranking[:top]) or "no match")
    if len(ranking) > top:
        tell(f"{len(ranking) - top:,} more; --top lists them")


def match_photos(
    path: Path,
    given: list[Path],
    parts: list[str],
    mask: Path | None,
    threshold: float | None,
    top: int,
    out: Path | None,
    pick: list[str] | None,
    detect: bool,
) -> None:
    """Print each photo's verdict and ranking."""
    from facespace.formats.images import photos_in, read_image
    from facespace.formats.points import sidecar
    from facespace.identify.photos import PhotoGallery

    photos, gallery = photos_in(*given), PhotoGallery.load(path)
    check_outputs([out] if out else [], [*photos, path, mask], [".png", ".jpg", ".pdf"])
    if out and len(photos) > 50:
        raise InputError(f"--out shows at most 50 photos, not {len(photos)}")
    source, shown = (
        options.point_source(photos, detect, "accurate", pick),
        read_image(mask).mean(2) > 127 if mask else None,
    )

    def job(photo: Path) -> "Match":
        image, shape = read_image(photo), gallery.framing.shape
        points = (
            source.points(photo, image) if shape is not None and (pick or (sidecar(photo) and not detect)) else None
        )
        return gallery.match(image, parts, mask=shown, points=points, threshold=threshold)

    with Batch() as batch:
        matches = []
        for photo, result in batch.run(job, photos, "Matching"):
            print(f"{photo}: {result.name or 'no match'} (threshold {result.threshold:.3f})")
            print("\n".join(f"  {name}\t{score:.3f}" for name, score in result.ranking[:top]))
            matches += [result] if out else []
        if out and matches:
            from facespace.figures.canvas import save_figure
            from facespace.figures.matches import match_rows

            save_figure(match_rows(gallery, matches), out)
