"""A user's labelled photos: a folder with landmark files beside them, or a listing that names them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import cast

import numpy as np

from facespace.errors import InputError, blame, check_choice
from facespace.formats import tps
from facespace.formats.belonging import check_belongs, made_upright, without_placeholders
from facespace.formats.beside import read_beside
from facespace.formats.face import Face, as_labels
from facespace.formats.files import files_in, read_json
from facespace.formats.images import READABLE, image_size, photos_in, read_header
from facespace.formats.listings.listing import Listed, Listing, PhotoFinder, Shape
from facespace.formats.listings.markup import read_xml
from facespace.formats.listings.records import read_records, without_upload_prefix
from facespace.formats.naming import Named, all_names, matched
from facespace.formats.point_json import dialect
from facespace.formats.points import ONE_FACE, read_text
from facespace.formats.sidecars import namesakes
from facespace.geometry.recognise import conflict, scheme_of
from facespace.geometry.schemes import NAMES, Scheme, unknown_scheme

Labelled = tuple[Path, np.ndarray]


@dataclass
class Labels:
    """Each face as (photo, points), with NaN for unlabelled points, and a message for each that could not be read.

    `scheme` is the one that most faces' files state or that their points fit. `names` are the points' names, if they
    have any. `notes` tell of what was passed over.
    """

    faces: list[Labelled] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    scheme: Scheme = field(default_factory=partial(unknown_scheme, 1))
    names: tuple[str, ...] | None = None
    notes: list[str] = field(default_factory=list)

    @contextmanager
    def going_on(self, source: object) -> Iterator[None]:
        """Keep a failure of the block among the faults."""
        try:
            with blame(source, ValueError):
                try:
                    yield
                except (LookupError, TypeError) as error:
                    raise InputError(f"a value is missing or misplaced: {error}") from None
        except InputError as error:
            self.faults.append(str(error))


def read_labelled(path: Path) -> tuple[list[Labelled], list[str]]:
    """The `faces` and `faults` of `read_labels`."""
    labels = read_labels(path)
    return labels.faces, labels.faults


def read_labels(path: str | Path) -> Labels:
    """A folder of photos with landmark files, or a listing: dlib, CVAT, COCO, Label Studio, TPS or a table."""
    path = Path(path)
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    if not path.is_dir():
        labels = _from_file(path)
    else:
        with blame(path, ValueError, TypeError):
            listings = _labelme_apart(path)
        labels = _from_listings(listings) if listings else _from_folder(path)
    labels.notes += _seldom_labelled(labels)
    if not labels.faces and not labels.faults:
        raise InputError(" ".join([f"{path}: it holds no labelled faces.", *labels.notes]))
    return labels


def _labelme_apart(folder: Path) -> list[Path]:
    """The files of a folder without photos in which LabelMe saved its labels."""
    files = [] if files_in(folder, READABLE) else sorted(folder.glob("[!.]*.json"))
    return [file for file in files if (dialect(read_json(file)) or "").startswith("labelme")]


def _seldom_labelled(labels: Labels) -> list[str]:
    """A note on the named points that at most half of the faces have, since a misspelt name makes such a point."""
    names = labels.names or ()
    shapes = [points for _, points in labels.faces if len(points) == len(names)]
    counts = np.isfinite(shapes)[..., 0].sum(0) if shapes else ()
    seldom = [f"{name!r} ({count})" for name, count in zip(names, counts, strict=False) if 0 < count <= len(shapes) / 2]
    return [f"Few of the {len(shapes)} faces have the points {', '.join(seldom[:8])}."] if seldom else []


def _usual_scheme(faces: list[Labelled], stated: list[Scheme]) -> Scheme:
    """The scheme of the faces with the commonest number of points."""
    count = Counter(len(points) for _, points in faces).most_common(1)[0][0] if faces else 1
    fitted = scheme_of(np.reshape([points for _, points in faces if len(points) == count], (-1, count, 2)))
    stated = [scheme for scheme in stated if scheme.count == count]
    usual = Counter(scheme.name for scheme in stated).most_common(1)[0][0] if stated else None
    own = next((scheme for scheme in stated if scheme.name == usual), fitted)
    return fitted if fitted.name in NAMES and not (own.parts or own.mirror) else own


def _from_folder(folder: Path) -> Labels:
    labels, photos, found = Labels(), photos_in(folder), list[tuple[Path, Face]]()
    unchecked = 0
    for photo in photos:
        with labels.going_on(photo):
            marks = read_beside(photo)
            if not marks.files:
                raise InputError(f"no landmark file lies beside it{''.join(f' ({note})' for note in marks.notes)}")
            found += [(photo, face) for face in marks.faces]
            labels.notes += marks.notes
            unchecked += marks.replaceable
    if unchecked:
        labels.notes.append(
            f"Photos whose points a model found, and nobody has corrected: {unchecked} of {len(photos)}."
        )
    stems = {photo.with_suffix("") for photo in photos} | set(photos)
    for file in files_in(folder, ONE_FACE):
        if file.with_name(re.sub(r"\.face\d+$", "", file.stem)) not in stems:
            labels.faults.append(f"{file}: its image is missing")
    if not found and (listings := files_in(folder, {".xml", ".json", ".csv", ".tps"})) and len(listings) < len(photos):
        labels.notes.append(f"If {listings[0]} lists the labels, give that file in place of the folder.")
    named = [dict(zip(face.names, face.points, strict=True)) if face.names else face.points for _, face in found]
    shapes, labels.names = _match(named, Listing())
    labels.faces = [(photo, points) for (photo, _), points in zip(found, shapes, strict=True)]
    labels.scheme = _usual_scheme(labels.faces, [face.scheme for _, face in found])
    _refuse_other_orders(labels, [face.scheme for _, face in found])
    return labels


def _refuse_other_orders(labels: Labels, schemes: list[Scheme]) -> None:
    """Files from two programs may hold as many points in different orders."""
    usual, faces, labels.faces = labels.scheme, labels.faces, []
    for (photo, points), scheme in zip(faces, schemes, strict=True):
        if conflict(scheme, usual):
            labels.faults.append(f"{photo}: its points follow {scheme.name}, and most others {usual.name}")
        else:
            labels.faces.append((photo, points))


def _match(shapes: Sequence[Shape], listing: Listing) -> tuple[list[np.ndarray], tuple[str, ...] | None]:
    """Every face's points as an array, the named ones in one order, and that order."""
    named = [cast(Named, shape) for shape in shapes if isinstance(shape, dict)]
    if not named:
        return [np.asarray(shape, float) for shape in shapes], None
    names = all_names(named, listing.order)
    arrays = iter(matched(named, names))
    return [next(arrays) if isinstance(shape, dict) else np.asarray(shape, float) for shape in shapes], names


def _from_file(path: Path) -> Labels:
    """A listing, or else the landmark file of the photo beside it."""
    try:
        return _from_listings([path])
    except InputError:
        for photo in (path.with_suffix(""), *namesakes(path)):
            if photo.is_file() and path in (marks := read_beside(photo)).files:
                faces = [(photo, face.points) for face in marks.faces]
                scheme = _usual_scheme(faces, [face.scheme for face in marks.faces])
                return Labels(faces, scheme=scheme, notes=list(marks.notes))
        raise


def _from_listings(paths: Sequence[Path]) -> Labels:
    """The listings lie in one folder and have one format."""
    listing, path = _read_listing(paths[0]), paths[0] if len(paths) == 1 else paths[0].parent
    for other in map(_read_listing, paths[1:]):
        listing.entries += other.entries
        listing.notes += other.notes
    labels, finder = Labels(notes=listing.notes), PhotoFinder(paths[0])
    found: list[tuple[Path, Listed, Shape]] = []
    for entry in listing.entries:
        with labels.going_on(f"{path}: {entry.image or 'a face without an image'}"):
            photo = finder.find(entry.image)
            photo = photo if photo.is_file() else finder.find(without_upload_prefix(entry.image))
            found += [(photo, entry, shape) for shape in entry.shapes(photo)]
    with blame(path, ValueError):
        shapes, labels.names = _match([shape for _, _, shape in found], listing)
    for (photo, entry, _), points in zip(found, shapes, strict=True):
        with labels.going_on(photo):
            labels.faces.append((photo, _placed(as_labels(points), photo, entry, listing)))
    labels.scheme = _usual_scheme(labels.faces, [])
    return labels


def _placed(points: np.ndarray, photo: Path, entry: Listed, listing: Listing) -> np.ndarray:
    """The points in the upright photo. One that is missing is left for whoever reads it to report."""
    if not photo.is_file():
        return without_placeholders(points, None)
    header = read_header(photo)
    points = made_upright(without_placeholders(points, header.size), header, entry.size, listing.usual)
    check_belongs(points, header.size)
    return points


def _read_listing(path: Path) -> Listing:
    readers = {".xml": read_xml, ".json": read_records, ".tps": _read_tps}
    readers |= dict.fromkeys((".csv", ".tsv", ".txt", ".xlsx", ".parquet"), _read_sheet)
    with blame(path, ValueError, OverflowError):
        check_choice("label format", path.suffix.lower(), readers)
        try:
            return readers[path.suffix.lower()](path)
        except (LookupError, TypeError, AttributeError) as error:
            raise InputError(f"a value is missing or misplaced: {error}") from None


def _read_sheet(path: Path) -> Listing:
    from facespace.formats.listings.sheets import read_sheet  # pandas is slow to import

    return read_sheet(path)


def _read_tps(path: Path) -> Listing:
    def shapes(specimen: tps.Specimen, photo: Path) -> list[Shape]:
        return [specimen.points(image_size(photo)[1])]

    specimens = tps.specimens(read_text(path))
    labelled = [specimen for specimen in specimens if specimen.count]
    names = [specimen.keys.get("IMAGE") or specimen.keys.get("ID") or path.stem for specimen in labelled]
    listing = Listing([Listed(name, partial(shapes, one)) for name, one in zip(names, labelled, strict=True)])
    listing.pass_over(len(specimens) - len(labelled), "specimens without landmarks")
    return listing
