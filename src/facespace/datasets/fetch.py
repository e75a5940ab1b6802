"""Obtaining a data set from its publisher or a mirror, and putting it in place only once it is verified."""

import gzip
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from facespace.datasets.sources import SOURCES, Source
from facespace.errors import InputError, check_choice
from facespace.formats.files import digest, files_in, read_json, staged, write_json
from facespace.workspace.download import by_hand, obtain
from facespace.workspace.root import mirror, scratch

MAX_UNPACKED = 8 * 2**30
RECORD = "source.json"


def choose_variant(name: str, variant: str) -> str:
    """`auto` means the publisher's whole set, unless the mirror holds another variant and not that one."""
    check_choice(f"variant of {name}", variant, ["auto", *SOURCES[name]])
    if variant != "auto":
        return variant
    folder = mirror()
    held = (key for key, source in SOURCES[name].items() if folder and all((folder / f).exists() for f in source.files))
    return next(held, "whole")


def fetch(source: Source, variant: str, out: Path) -> None:
    """Fill `out` with the used files of `source` and a record of where they came from."""
    archives = [obtain(name, address, scratch("downloads")) for name, address in source.files.items()]
    with staged(out) as draft:
        draft.mkdir()
        try:
            _unpack(archives, source, draft)
            found = _verify(source, draft)
        except InputError as error:
            downloads = [archive for archive in archives if archive.parent == scratch("downloads")]
            for archive in downloads:
                archive.unlink()
            names = ", ".join(source.files if downloads else map(str, archives))
            raise InputError(f"{names}: {error}. {by_hand(', '.join(source.files))}") from error
        for path in files_in(draft)[source.keep :] if source.keep else []:
            path.unlink()
        write_json(draft / RECORD, {"variant": variant, "credit": source.credit, "digest": found})


def provenance(folder: Path) -> dict[str, Any]:
    """The variant, credit and digest of a fetched or prepared set."""
    return read_json(folder / RECORD)


def _members(archive: Path) -> Iterator[tuple[str, Any]]:
    if archive.suffix == ".zip":
        with zipfile.ZipFile(archive) as zipped:
            yield from ((name, zipped.open(name)) for name in zipped.namelist())
    elif archive.name.endswith(".tar.gz"):
        with tarfile.open(archive, "r:gz") as tar:
            yield from ((member.name, file) for member in tar if member.isfile() and (file := tar.extractfile(member)))
    else:
        with gzip.open(archive) if archive.suffix == ".gz" else archive.open("rb") as single:
            yield archive.name.removesuffix(".gz"), single


def _unpack(archives: list[Path], source: Source, out: Path) -> None:
    """Only the part of a name that `source.used` matches becomes a path, so no member can land outside `out`."""
    used, room = re.compile(rf"(?:^|/)({source.used})$"), MAX_UNPACKED
    for archive in archives:
        try:
            for name, member in _members(archive):
                if match := used.search(name):
                    (out / match[1]).parent.mkdir(parents=True, exist_ok=True)
                    with (out / match[1]).open("wb") as file:
                        while block := member.read(2**20):
                            if (room := room - file.write(block)) < 0:
                                raise InputError(f"it unpacks to over the limit of {MAX_UNPACKED >> 30} GiB")
        except (zipfile.BadZipFile, tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError) as error:
            raise InputError(f"{archive.name} is cut short or is no archive, perhaps an error page") from error


def _verify(source: Source, folder: Path) -> str:
    paths = files_in(folder)
    names = [path.relative_to(folder).as_posix() for path in paths]
    for pattern, expected in source.counts.items():
        if (count := sum(fnmatch(name, pattern) for name in names)) != expected:
            raise InputError(f"{count} files match {pattern}, not {expected}")
    for name, start in source.required_text.items():
        with (folder / name).open(encoding="utf-8-sig", errors="replace") as file:
            if file.read(len(start)) != start:
                raise InputError(f"{name} does not start with {start!r}")
    found = digest(paths)
    if source.digest not in (None, found):
        raise InputError("the contents are not the published ones; the file may be cut short or be an error page")
    return found
