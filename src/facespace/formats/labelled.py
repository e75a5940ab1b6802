"""A user's labelled photos: a folder with landmark files, dlib XML, COCO keypoints or CSV."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np

from facespace.errors import InputError, blame, check_choice
from facespace.formats.files import files_in, read_json
from facespace.formats.images import image_size, photos_in
from facespace.formats.points import read_faces, sidecar
from facespace.geometry.align import as_points

Labelled = tuple[Path, np.ndarray]
Record = tuple[Path, Callable[[], list[Any]]]  # a photo, and how to get its faces' points


def read_labelled(path: Path) -> tuple[list[Labelled], list[str]]:
    """Each face as (photo, points), and a message for each one that could not be read."""
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    readers = {".xml": _dlib, ".json": _coco, ".csv": _table, ".tsv": _table, ".xlsx": _table}
    with blame(path, ElementTree.ParseError):
        if not path.is_dir():
            check_choice("label format", path.suffix.lower(), readers)
        try:
            records = list(_folder(path) if path.is_dir() else readers[path.suffix.lower()](path))
        except (KeyError, TypeError) as error:
            raise InputError(f"not dlib XML or COCO keypoints: {error} is missing or misplaced") from None
    faces, faults = [], []
    for photo, shapes in records:
        try:
            with blame(photo, ValueError):
                faces += [(photo, as_points(points)) for points in shapes()]
        except InputError as error:
            faults.append(str(error))
    if not records:
        raise InputError(f"{path}: it holds no labelled faces")
    return faces, faults


def _folder(folder: Path) -> Iterator[Record]:
    def beside(photo: Path) -> list[np.ndarray]:
        if not (labels := sidecar(photo)):
            raise InputError("no landmark file lies beside it")
        return [face.points for face in read_faces(labels, image_size(photo))]

    def orphan() -> list[np.ndarray]:
        raise InputError("its image is missing")

    photos = photos_in(folder)
    yield from ((photo, partial(beside, photo)) for photo in photos)
    stems = {photo.with_suffix("") for photo in photos} | set(photos)
    for labels in files_in(folder, {".pts", ".tem", ".asf"}):
        if labels.with_name(re.sub(r"\.face\d+$", "", labels.stem)) not in stems:
            yield labels, orphan


def _photo(listing: Path, name: object) -> Path:
    """A listed name starts at the listing's folder, or at an `images` folder in or beside that."""
    relative = str(name).replace("\\", "/")
    places = [folder / relative for folder in (listing.parent, listing.parent / "images", listing.parent / "../images")]
    return next(filter(Path.is_file, places), places[0])


def _dlib(path: Path) -> Iterator[Record]:
    for image in ElementTree.parse(path).iter("image"):
        for box in image.iter("box"):
            parts = sorted(box.iter("part"), key=lambda part: part.attrib["name"].zfill(9))
            points = [(part.attrib["x"], part.attrib["y"]) for part in parts]
            if box.get("ignore") != "1":
                yield _photo(path, image.attrib["file"]), [points].copy


def _coco(path: Path) -> Iterator[Record]:
    def visible(keypoints: list[float]) -> list[np.ndarray]:
        triples = np.reshape(keypoints, (-1, 3))
        if not triples[:, 2].all():
            raise InputError(f"point {triples[:, 2].argmin()} is not labelled, and every point must be")
        return [triples[:, :2]]

    content = read_json(path)
    names = {image["id"]: image["file_name"] for image in content["images"]}
    for face in content["annotations"]:
        if not face.get("iscrowd"):
            yield _photo(path, names[face["image_id"]]), partial(visible, face["keypoints"])


def _table(path: Path) -> Iterator[Record]:
    """One row a face (image, x0, y0, x1, ...), or one row a point (image, x, y, and optionally face and point)."""
    from facespace.formats.numbers import numbers_in
    from facespace.formats.tables import read_table

    table = read_table(path).rename(columns=str.casefold)
    numbers = numbers_in(table)
    name = next((column for column in table.columns if column not in numbers), None)
    by_number = sorted(table.columns, key=lambda column: int("0" + re.sub(r"\D", "", column)))
    xs, ys = ([c for c in by_number if re.search(rf"(^|[^a-z]){axis}($|[^a-z])", c)] for axis in "xy")
    if name is None or not xs or len(xs) != len(ys) or not {*xs, *ys} <= numbers.keys():
        raise InputError(
            "the table needs a column of image names, and columns of numbers named x, y or x0, y0, x1, ..."
        )
    points = np.array([[numbers[x], numbers[y]] for x, y in zip(xs, ys, strict=True)]).transpose(2, 0, 1)
    if len(xs) > 1:
        yield from ((_photo(path, photo), [face].copy) for photo, face in zip(table[name], points, strict=True))
        return
    order = numbers.get("point", np.arange(len(table)))
    for rows in table.groupby([name, "face"] if "face" in table else name, sort=False).indices.values():
        yield _photo(path, table[name].iloc[rows[0]]), [points[rows[np.argsort(order[rows])], 0]].copy
