"""The record of a set of stimuli: a CSV with a row for each picture, its sources and every setting."""

import csv
import hashlib
import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path

from facespace.errors import InputError, blame
from facespace.formats.face import Face
from facespace.formats.files import printable
from facespace.formats.saving import save_picture
from facespace.formats.sidecars import stem_for
from facespace.formats.spreadsheet import write_csv
from facespace.geometry.resample import size_of
from facespace.geometry.schemes import Scheme
from facespace.morphing.finishing import Finish, Stimulus

Row = dict[str, object]

NAME = "manifest.csv"
VERSION = 1  # of the columns
OWN_COLUMNS = {"manifest_version", "facespace"}


class Manifest:
    """Saves pictures with their points, and on leaving its `with` block writes their rows to the CSV at `path`.

    The rows of earlier runs stay, as long as their pictures do. `warn` is told of targets that a picture misses.
    """

    def __init__(self, path: Path, command: str, warn: Callable[[str], None] = lambda message: None) -> None:
        self.path, self.command, self._warn = path, command, warn
        self._rows: list[Row] = []
        self._stamp: Row = {"facespace": version("facespace"), "manifest_version": VERSION}
        read_rows(path)  # another's file of this name is refused before any work

    def __enter__(self) -> "Manifest":
        return self

    def __exit__(self, *_: object) -> None:
        if self._rows:
            new = {cell(row["file"]) for row in self._rows}
            earlier = [row for row in read_rows(self.path) if row["file"] not in new]
            still_there = [row for row in earlier if file_of(row, self.path.parent).exists()]
            write_rows(self.path, still_there + self._rows)

    def save(
        self,
        path: Path,
        stimulus: Stimulus,
        finish: Finish,
        columns: Mapping[str, object],
        points_format: str = ".pts",
        scheme: Scheme | None = None,
    ) -> None:
        """Write a picture and its points, and enter it with the `columns` that say what it is."""
        self.enter(path, [save_stimulus(path, stimulus, finish, columns, points_format, scheme)])

    def enter(self, path: Path, rows: Iterable[Row]) -> None:
        """Add the rows about a file that has been written."""
        name, digest = Path(os.path.relpath(path, self.path.parent)), sha256(path)
        for number, row in enumerate(rows):
            points = {"points_file": name.with_name(str(row["points_file"]))} if "points_file" in row else {}
            self._rows.append({"file": name} | row | points | {"sha256": digest, "command": self.command} | self._stamp)
            if row.get("missed") and not number:
                self._warn(f"{cell(name)}: {row['missed']}")


def save_stimulus(
    path: Path,
    stimulus: Stimulus,
    finish: Finish,
    columns: Mapping[str, object],
    points_format: str = ".pts",
    scheme: Scheme | None = None,
) -> Row:
    """Write a picture with its points beside it, and return its row. Threads may do so at once."""
    face = Face(stimulus.points, scheme=scheme)
    save_picture(path, stimulus.image, [face], points_format)
    beside = {"points_file": stem_for(path).name + points_format, "scheme": face.scheme.name}
    return {**columns, **settings_of(stimulus, finish), **beside}


def settings_of(stimulus: Stimulus, finish: Finish) -> Row:
    """The columns that say how a picture was finished, and what it then measures."""
    levels = stimulus.levels._asdict() if stimulus.levels else {}
    measured = {f"measured_{name}": round(level, 2) for name, level in levels.items()}
    return finish.record(size_of(stimulus.image)) | measured | {"missed": stimulus.missed}


def beside(result: Path) -> Path:
    """The manifest of a single picture or video."""
    return result.with_name(f"{result.stem}.{NAME}")


def record_groups(folder: Path, groups: Mapping[str, Sequence[Row]]) -> Row:
    """List the photos of groups, such as a transform's two, in the folder's `manifest.groups.csv`.

    Returns the columns that tie a picture to them: a digest of each group's photos and points, named after its role.
    """
    path, digests, members = folder / "manifest.groups.csv", {}, {}
    for role, rows in groups.items():
        contents = sorted(
            f"{row['source_sha256']} {row['source_points_sha256']} {row['source_face']}\n" for row in rows
        )
        digests[f"{role}_sha256"] = digest = hashlib.sha256("".join(contents).encode()).hexdigest()
        stamp = {"facespace": version("facespace"), "manifest_version": VERSION}
        members[digest] = [{"group_sha256": digest} | row | stamp for row in rows]
    earlier = [row for row in read_rows(path) if row["group_sha256"] not in members]
    write_rows(path, earlier + [row for rows in members.values() for row in rows])
    return dict(digests)


def sha256(path: Path) -> str:
    """The digest of a file's bytes, as `sha256sum` gives it."""
    with blame(path):
        status = path.stat()
        return _sha256(path.resolve(), status.st_size, status.st_mtime_ns, status.st_ino)


@lru_cache(64)  # a model, or the ends of a morph, stand in many rows
def _sha256(path: Path, *_: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_rows(path: Path) -> list[Row]:
    """The rows of a manifest, or none if there is no such file."""
    if not path.exists():
        return []
    with blame(path, csv.Error), path.open(encoding="utf-8-sig", newline="") as file:
        reader = csv.DictReader(file, restkey="note")
        if not OWN_COLUMNS.issubset(reader.fieldnames or []):
            raise InputError("kept, because it is not a manifest as facespace writes them; move it away")
        rows: list[Row] = [{name: _number_if_negative(text) for name, text in row.items()} for row in reader]
        if any(str(row["manifest_version"]) not in ("", str(VERSION)) for row in rows):
            raise InputError("it needs a newer facespace")
        return rows


def write_rows(path: Path, rows: Sequence[Row]) -> None:
    """Write UTF-8 CSV with every column that any of the rows has."""
    columns = list(dict.fromkeys(name for row in rows for name in row))
    write_csv(path, [columns, *([cell(row.get(name)) for name in columns] for row in rows)])


def cell(value: object) -> object:
    """A value as the CSV holds it. A path is never taken for a formula, and bytes that are not UTF-8 are escaped."""
    if not isinstance(value, Path):
        return value
    text = printable(value.as_posix())
    return f"./{text}" if text.startswith(tuple("=+-@\t\r")) else text


def file_of(row: Row, folder: Path) -> Path:
    """The picture of a row that was read from the manifest in `folder`."""
    return folder / re.sub(r"\\x([89a-f][0-9a-f])", lambda byte: os.fsdecode(bytes.fromhex(byte[1])), str(row["file"]))


def _number_if_negative(text: object) -> object:
    """Written back as text, -0.5 would gain the apostrophe that guards against formulas."""
    try:
        return float(text) if isinstance(text, str) and text.startswith("-") else text
    except ValueError:
        return text
