"""The names of the landmark files that go with a photo: `a.pts` or `a.jpg.pts` for `a.jpg`, then `a.face2.pts` ..."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from facespace.formats import images, points

# Names are tried, since listing a large folder for each of its photos is slow. A person may have deleted this many
# faces' files in a row.
LONGEST_GAP = 20


@dataclass(frozen=True)
class Sidecar:
    """A file named `stem`, then `.faceN` for a `number` above 1, then `suffix`."""

    stem: Path
    number: int
    suffix: str

    @property
    def path(self) -> Path:
        """Where it lies."""
        further = f".face{self.number}" if self.number > 1 else ""
        return self.stem.with_name(self.stem.name + further + self.suffix)


def _spellings(start: str, suffixes: Iterable[str]) -> Iterator[str]:
    """The suffixes, in any usual letter case, with which `start` names a file. Each file comes once."""
    for suffix in suffixes:
        found: list[str] = []
        for spelt in dict.fromkeys((suffix, suffix.upper(), suffix.title())):
            if not os.access(start + spelt, os.F_OK):  # most are not there, and this says so quickest
                continue
            path = Path(start + spelt)
            if path.is_file() and not any(path.samefile(start + other) for other in found):
                found.append(spelt)
        yield from found


def sidecars(stem: Path) -> list[Sidecar]:
    """The files that are named after `stem`, in the order of `points.READABLE` and then of their faces."""
    found = [Sidecar(stem, 1, suffix) for suffix in _spellings(str(stem), points.READABLE)]
    for suffix in points.ONE_FACE:
        has_first = any(sidecar.suffix.lower() == suffix for sidecar in found)
        number, last = 2, 1 + LONGEST_GAP if has_first else 3
        while number <= last:
            for spelt in _spellings(f"{stem}.face{number}", [suffix]):
                found.append(Sidecar(stem, number, spelt))
                last = number + LONGEST_GAP
            number += 1
    return found


def namesakes(photo: Path) -> list[Path]:
    """The other photos in its folder whose names differ from it only in the extension."""
    others = [photo.with_suffix(suffix) for suffix in _spellings(str(photo.with_suffix("")), sorted(images.READABLE))]
    return [other for other in others if other != photo and not (photo.exists() and other.samefile(photo))]


def has_whole_name_files(photo: Path) -> bool:
    """Whether there is an `a.jpg.pts` or the like. An `a.jpg.json` is often a photo library's, and does not count."""
    return any(points.holds_points(sidecar.path, None) for sidecar in sidecars(photo))


def stem_for(photo: Path) -> Path:
    """What a new landmark file for `photo` is named after: its whole name, if another photo shares the rest."""
    return photo if namesakes(photo) or has_whole_name_files(photo) else photo.with_suffix("")
