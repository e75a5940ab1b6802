"""What `facespace identify` does with each kind of gallery."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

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
    from facespace.formats.images import photos_in
    from facespace.identify.photos import PhotoGallery

    source = options.point_source(photos_in(folder), detect, "accurate", pick)
    return PhotoGallery.from_folder(folder, as_is, source=source, run=batch.run)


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

            gallery = features.FeatureGallery(PhotoGallery.from_arrays(header, arrays).features)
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
    from threadpoolctl import threadpool_limits

    from facespace.formats.beside import read_beside
    from facespace.formats.images import photos_in, read_image
    from facespace.identify.photos import PhotoGallery

    photos, gallery = photos_in(*given, out=out), PhotoGallery.load(path)
    check_outputs([out] if out else [], [*photos, path, mask], [".png", ".jpg", ".pdf"])
    if out and len(photos) > 50:
        raise InputError(f"--out shows at most 50 photos, not {len(photos)}")
    source = options.point_source(photos, detect, "accurate", pick)
    shown = read_image(mask).mean(2) > 127 if mask else None

    def job(photo: Path) -> "Match":
        image, points = read_image(photo), None
        if gallery.framing.shape is not None and (pick or (not detect and read_beside(photo).files)):
            points = source.points(photo, image)
        return gallery.match(image, parts, mask=shown, points=points, threshold=threshold)

    with Batch() as batch, threadpool_limits(1):  # the products are too small for BLAS's own threads to help
        matches = []
        for photo, result in batch.run(job, photos, "Matching"):
            digits = _digits(result)
            print(f"{photo}: {result.name or 'no match'} (threshold {result.threshold:.{digits}f})")
            print("\n".join(f"  {name}\t{score:.{digits}f}" for name, score in result.ranking[:top]))
            matches += [result] if out else []
        if out and matches:
            from facespace.figures.canvas import save_figure
            from facespace.figures.matches import match_rows

            save_figure(match_rows(gallery, matches), out)


def _digits(result: "Match") -> int:
    """Three decimals, or as many more as show that the best score falls short of the threshold."""
    digits, best = 3, result.ranking[0][1]
    while best < result.threshold and round(best, digits) == round(result.threshold, digits):
        digits += 1
    return digits
