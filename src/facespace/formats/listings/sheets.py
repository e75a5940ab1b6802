"""Listings as tables: labels, with a row a face or a row a point, and boxes."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from facespace.errors import InputError, blame
from facespace.formats.images import READABLE
from facespace.formats.listings.listing import Listed, Listing, Shape, stated_size
from facespace.formats.naming import by_name
from facespace.formats.numbers import is_missing, numbers_in
from facespace.formats.point_columns import FACE, IMAGE, POINT, column_named, point_columns
from facespace.formats.tables import read_table

SIDES = ("left", "top", "right", "bottom")


def _image_names(table: pd.DataFrame, others: Sequence[str | None]) -> list[str]:
    """The cells of the column that holds photos' file names, or is headed as if it did, or is the only text."""
    candidates = [heading for heading in table.columns if heading not in others]
    endings = tuple(READABLE)
    files = [c for c in candidates if table[c].astype(str).str.lower().str.strip().str.endswith(endings).mean() > 0.5]
    heading = column_named(files or candidates, [*IMAGE, "name"])
    if heading is None:
        files = files or [c for c in candidates if pd.to_numeric(table[c], errors="coerce").isna().all()]
        if len(files) != 1:
            raise InputError("nothing shows which column names the photos; give it the heading 'image'")
        heading = files[0]
    return ["" if pd.isna(cell) else str(cell).strip() for cell in table[heading]]


def _numbers(table: pd.DataFrame, headings: Sequence[str]) -> np.ndarray:
    """The columns `(rows, headings)`, with NaN for an empty cell."""
    found = numbers_in(table[list(headings)])
    for heading in headings:
        if heading not in found and not is_missing(table[heading]).all():
            raise InputError(f"column {heading!r} must hold numbers")
    return np.column_stack([found.get(heading, np.full(len(table), np.nan)) for heading in headings])


def read_sheet(path: Path) -> Listing:
    """One row a face (image, x0, y0, x1, ...), or one row a point (image, x, y, and optionally face and point)."""
    table = read_table(path)
    pairs = point_columns(list(table.columns))
    if not pairs:
        raise InputError("the table needs a column of image names, and columns named x, y or x0, y0, x1, ...")
    headings = [heading for pair in pairs for heading in pair]
    face, point = column_named(table.columns, FACE), column_named(table.columns, POINT)
    images = _image_names(table, [*headings, face, point])
    points = _numbers(table, headings).reshape(len(table), -1, 2)
    sizes = _sizes(table, headings)
    listing = Listing(notes=list(table.attrs.get("notes", [])))
    faces: dict[object, list[int]] = {}
    for row, key in enumerate(zip(images, table[face] if face else images, strict=True)):
        faces.setdefault(row if len(pairs) > 1 else key, []).append(row)
    point = point or _column_of_point_names(table, images, list(faces.values()))
    for rows in faces.values():
        if not np.isnan(points[rows]).all():
            names = table[point].iloc[rows].tolist() if point and len(pairs) == 1 else None
            shapes = partial(_face, points[rows].reshape(-1, 2), names)
            listing.entries.append(Listed(images[rows[0]], shapes, stated_size(*sizes[rows[0]])))
    listing.pass_over(len(faces) - len(listing.entries), "faces without points")
    return listing


def _sizes(table: pd.DataFrame, of_points: Sequence[str]) -> np.ndarray:
    """Each row's picture size, or zeros. A plain `width` and `height` are a box's if there is a corner too."""
    others = [heading for heading in table.columns if heading not in of_points]
    has_corner = column_named(others, ["x", "left", "xmin", "x1", "cx", "centerx", "boxx", "bboxx", "facex"])
    prefixes = ["image", "img"] if has_corner else ["image", "img", ""]
    sides = [column_named(others, [prefix + side for prefix in prefixes]) for side in ("width", "height")]
    return np.nan_to_num(_numbers(table, list(filter(None, sides)))) if all(sides) else np.zeros((len(table), 2))


def _column_of_point_names(table: pd.DataFrame, images: list[str], faces: list[list[int]]) -> str | None:
    """A column such as `label`, if it tells each face's points apart and its names come again in other faces."""
    for name in ("name", "label", "id", "index"):
        if heading := column_named(table.columns, [name]):
            cells = table[heading].to_numpy()
            recurs = len(faces) == 1 or len(set(cells)) < len(cells)
            if recurs and cells.tolist() != images and all(len(set(cells[rows])) == len(rows) for rows in faces):
                return heading
    return None


def _face(points: np.ndarray, names: list[object] | None, _: Path) -> list[Shape]:
    return [points if names is None else by_name(zip(names, points, strict=True))]


def read_boxes(path: Path, photos: Sequence[Path]) -> tuple[dict[Path, list[list[float]]], list[str]]:
    """Each photo's boxes, and notes. The table names a photo by the end of its path, with or without the extension."""
    table = read_table(path)
    with blame(path):
        sides = [column_named(table.columns, [side]) for side in SIDES]
        if not all(sides):
            raise InputError(f"the table needs the columns image, {', '.join(SIDES)}")
        boxes, names = _numbers(table, list(filter(None, sides))), _image_names(table, sides)
        endings: dict[str, list[Path]] = {}
        for photo in photos:
            parts = photo.absolute().parts
            for ending in (Path(*parts[start:]) for start in range(len(parts))):
                for key in {ending.as_posix().casefold(), ending.with_suffix("").as_posix().casefold()}:
                    endings.setdefault(key, []).append(photo)
        listed: dict[Path, list[list[float]]] = {}
        for name, box in zip(names, boxes.tolist(), strict=True):
            if 0 < np.isnan(box).sum() < len(SIDES):
                raise InputError(f"a box for {name} lacks its {SIDES[np.isnan(box).argmax()]}")
            if not np.isnan(box).all() and (photo_meant := _photo_meant(name, endings)):
                listed.setdefault(photo_meant, []).append(box)
    return listed, list(table.attrs.get("notes", []))


def _photo_meant(name: str, endings: dict[str, list[Path]]) -> Path | None:
    """Of `a.jpg` and `sub/a.jpg`, the name `a.jpg` means the first. Between `x/a.jpg` and `y/a.jpg` it is unclear."""
    found = endings.get(Path(name.replace("\\", "/")).as_posix().casefold(), [])
    nearest = [photo for photo in found if all(other.is_relative_to(photo.parent) for other in found)]
    if found and len(nearest) != 1:
        raise InputError(f"{name!r} may be {found[0]} or {found[1]}; give more of its path")
    return nearest[0] if found else None
