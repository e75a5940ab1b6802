"""What every reader of a listing gives, and finding the photos that a listing names."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from numpy.typing import ArrayLike

from facespace.errors import InputError
from facespace.formats.images import READABLE
from facespace.formats.naming import Named, Order

Shape = Named | ArrayLike  # one face's points, by name or in order


@dataclass(frozen=True)
class Listed:
    """A photo's name, how to get faces of it given its path, and the picture's size if the listing states it.

    The points are read late, so that a fault in one face does not cost the others.
    """

    image: str
    shapes: Callable[[Path], Sequence[Shape]]
    size: tuple[int, int] | None = None


@dataclass
class Listing:
    """`order` sorts the points' names, if the format has a rule. `usual` is as for `made_upright`."""

    entries: list[Listed] = field(default_factory=list)
    order: Order | None = None
    usual: Literal["upright", "stored"] | None = None
    notes: list[str] = field(default_factory=list)

    def pass_over(self, count: int, what: str) -> None:
        """Note how many of something were left out."""
        if count:
            self.notes.append(f"Passed over {what}: {count}.")


def stated_size(width: object, height: object) -> tuple[int, int] | None:
    """A picture's size, unless it is absent or zero."""
    size = round(float(str(width or 0))), round(float(str(height or 0)))
    return size if min(size) > 0 else None


class PhotoFinder:
    """Finds photos by the names in a listing, which start at its folder or at an `images` folder in or beside that.

    A name may lack its extension, differ in letter case, or start with folders of the machine that it was labelled on.
    """

    def __init__(self, listing: Path) -> None:
        here, above = listing.parent, listing.parent / ".."
        split = re.split(r"[_-]", listing.stem)[-1]  # COCO's annotations/x_val2017.json is for val2017/
        self._starts = [here, here / "images", above / "images", here / split, above / split, above / "images" / split]
        self._folders: dict[Path, dict[str, list[Path]]] = {}
        self._named: dict[Path, tuple[str, ...]] = {}

    def find(self, name: str) -> Path:
        """The photo, or where it should be if there is none."""
        listed = Path(name.strip().replace("\\", "/"))
        for skipped in range(len(listed.parts)):
            for start in self._starts:
                if photo := self._spelt(start.joinpath(*listed.parts[skipped:])):
                    return self._unless_taken(photo, listed)
        return self._starts[0] / listed

    def _unless_taken(self, photo: Path, listed: Path) -> Path:
        """`train/a.jpg` and `test/a.jpg` cannot both be the `a.jpg` beside the listing."""
        folders = listed.parent.parts
        other = self._named.setdefault(photo, folders)
        if folders and other and folders != other:
            raise InputError(f"it may be {photo}, but so may {Path(*other, listed.name)}; put each in its folder")
        return photo

    def _spelt(self, path: Path) -> Path | None:
        if path.is_file():
            return path
        if path.parent not in self._folders:
            photos = self._folders[path.parent] = {}
            for photo in sorted(path.parent.iterdir()) if path.parent.is_dir() else []:
                for key in (photo.name, photo.stem) if photo.suffix.lower() in READABLE else ():
                    photos.setdefault(key.casefold(), []).append(photo)
        found = self._folders[path.parent].get(path.name.casefold(), [])
        if len(found) > 1:
            raise InputError(f"it may be {found[0].name} or {found[1].name}; give the photo's whole name")
        return found[0] if found else None
