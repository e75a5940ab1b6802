"""Taking the used files out of a set's archives, and checking them."""

import gzip
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from facespace.datasets.dataset import Source
from facespace.errors import InputError
from facespace.formats.files import digest, files_in

MAX_UNPACKED = 8 * 2**30


def unpack(archive: Path, used: str, out: Path) -> None:
    """Only the part of a name that `used` matches becomes a path under `out`. A plain file is its own one member."""
    pattern, room, found = re.compile(rf"(?:^|/)({used})$"), MAX_UNPACKED, False
    try:
        for name, member in _members(archive):
            if not (match := pattern.search(name)):
                continue
            path, found = out / match[1], True
            if not path.resolve().is_relative_to(out.resolve()):
                raise InputError(f"its file {name} would land outside the set's folder")
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("wb") as file:
                while block := member.read(2**20):
                    room -= file.write(block)
                    if room < 0:
                        raise InputError(f"it unpacks to over the limit of {MAX_UNPACKED >> 30} GiB")
    except (zipfile.BadZipFile, tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise InputError("it is cut short or is no archive, perhaps an error page") from error
    if not found:
        raise InputError("it holds none of the set's files")


def _members(archive: Path) -> Iterator[tuple[str, Any]]:
    if archive.suffix == ".zip":
        with zipfile.ZipFile(archive) as zipped:
            yield from ((member.filename, zipped.open(member)) for member in zipped.infolist() if not member.is_dir())
    elif archive.name.endswith(".tar.gz"):
        with tarfile.open(archive, "r:gz") as tar:
            yield from ((member.name, file) for member in tar if member.isfile() and (file := tar.extractfile(member)))
    else:
        with gzip.open(archive) if archive.suffix == ".gz" else archive.open("rb") as single:
            yield archive.name.removesuffix(".gz"), single


def verify(source: Source, folder: Path) -> dict[str, str]:
    """Check and finish an unpacked folder. The result is its record's `digest`, and perhaps its `note`."""
    paths = files_in(folder)
    names = [path.relative_to(folder).as_posix() for path in paths]
    for pattern, expected in source.counts.items():
        if (count := sum(fnmatch(name, pattern) for name in names)) != expected:
            raise InputError(f"{count} files match {pattern}, not {expected}")
    record = {"digest": digest(paths)}
    if source.digest not in (None, record["digest"]):
        raise InputError("the contents are not the published ones; the file may be cut short or be an error page")
    if source.finish and (note := source.finish(folder)):
        record["note"] = note
    return record
