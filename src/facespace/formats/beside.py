"""Which points belong to a photo, among the landmark files beside it. `saving.py` writes them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

import numpy as np

from facespace.errors import InputError, blame
from facespace.formats import ledger
from facespace.formats.belonging import check_belongs, made_upright, without_placeholders
from facespace.formats.face import Face
from facespace.formats.guarded import is_foreign
from facespace.formats.images import Header, read_header
from facespace.formats.point_csv import OtherData
from facespace.formats.point_lists import Template
from facespace.formats.points import ONE_FACE, LandmarkFile, read_landmark_file
from facespace.formats.sidecars import Sidecar, has_whole_name_files, namesakes, sidecars
from facespace.geometry.recognise import scheme_of
from facespace.geometry.schemes import NAMES, unknown_scheme

SAME_WITHIN = 0.06  # pixels: two files agree if one is the other rounded to a tenth
COPIED_WITHIN = 2  # seconds between the times of a photo and its points that only copying them may have caused
Origin = Literal["none", "detected", "written", "edited"]


@dataclass(frozen=True)
class Marks:
    """A photo's faces, and where they come from.

    `origin` is `written` for files that are as facespace left them, and `edited` if a person corrected one or it came
    from elsewhere. Without `files`, it is `detected` if a model has just looked, and otherwise `none`. `format` is as
    in `LandmarkFile`. `replaceable` says that the faces are only a model's result, which a new one may replace.
    `notes` tell of files that were passed over, or are in doubt.
    """

    photo: Path
    faces: list[Face] = field(default_factory=list)
    origin: Origin = "none"
    files: tuple[Path, ...] = ()
    format: str | None = None
    replaceable: bool = True
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Source:
    """A landmark file that belongs to a photo as it is now."""

    sidecar: Sidecar
    content: LandmarkFile
    kind: str | None  # in the ledger
    lists_all: bool = False  # whether its faces, with those of its further files, are all that the photo has

    @property
    def edited(self) -> bool:
        """Whether it is a person's."""
        return self.kind not in ledger.REPLACEABLE


def read_beside(photo: str | Path) -> Marks:
    """The faces in the landmark files beside a photo.

    A person's file wins over facespace's own, and those of facespace that are for an earlier picture are passed over.
    It is an error if two of a person's files differ, or if points cannot belong to the picture.
    """
    search = Search(photo := Path(photo))
    sources = [source for source in search.sources() if source.kind != ledger.SUPERSEDED]
    edited, own = [source for source in sources if source.edited], _newest([s for s in sources if not s.edited])
    chosen = _agreed(edited)
    if not any(source.lists_all for source in edited):
        _add_further(chosen, own)
    if chosen and 1 not in chosen:
        if not edited:
            return Marks(photo, notes=tuple(search.notes))
        first = replace(edited[0].sidecar, number=1).path.name
        raise InputError(f"{edited[0].sidecar.path}: the first face's file is missing; rename this one to {first}")
    used = [chosen[number][1] for number in sorted(chosen)] or edited[:1]
    return Marks(
        photo,
        [chosen[number][0] for number in sorted(chosen)],
        "edited" if edited else "written" if used else "none",
        tuple(dict.fromkeys(source.sidecar.path for source in used)),
        used[0].content.format if used else None,
        all(source.kind in (ledger.WRITTEN, ledger.DETECTED) for source in used),
        tuple(search.notes),
    )


def _newest(own: Sequence[Source]) -> list[Source]:
    """The files of the last run, where runs in several formats have left theirs."""
    if not own:
        return []
    last = max(own, key=lambda source: (source.sidecar.number == 1, source.sidecar.path.stat().st_mtime_ns)).sidecar
    return [source for source in own if (source.sidecar.stem, source.sidecar.suffix) == (last.stem, last.suffix)]


def _agreed(edited: Sequence[Source]) -> dict[int, tuple[Face, Source]]:
    """A person's faces by number."""
    chosen: dict[int, tuple[Face, Source]] = {}
    for source in edited:
        for number, face in enumerate(source.content.faces, source.sidecar.number):
            first, other = chosen.setdefault(number, (face, source))
            same_count = len(first.points) == len(face.points)
            if not (same_count and np.allclose(first.points, face.points, 0, SAME_WITHIN, equal_nan=True)):
                both = f"{other.sidecar.path} and {source.sidecar.path.name} hold different points"
                raise InputError(f"{both}, and nothing shows which are right; delete or move the other")
    return chosen


def _add_further(chosen: dict[int, tuple[Face, Source]], own: Sequence[Source]) -> None:
    """Add facespace's faces, but for those that a person has labelled."""
    corrected = [face for face, _ in chosen.values()]

    def is_another(face: Face, known: Face) -> bool:
        centre = np.nanmean(face.points, 0)
        within = (known.box[:2] < centre).all() and (centre < known.box[2:]).all()
        return len(face.points) == len(known.points) and not within

    for source in own:
        for number, face in enumerate(source.content.faces, source.sidecar.number):
            if all(is_another(face, known) for known in corrected):
                chosen.setdefault(number, (face, source))


class Search:
    """Looks through the files that are named after a photo, and keeps `notes` on them."""

    def __init__(self, photo: Path) -> None:
        self.photo, self.notes = photo, list[str]()

    @cached_property
    def header(self) -> Header:
        """The photo's size and orientation."""
        return read_header(self.photo)

    @property
    def size(self) -> tuple[int, int]:
        """The photo's `(width, height)`."""
        return self.header.size

    @cached_property
    def fingerprint(self) -> str:
        """The digest of the photo's file."""
        return ledger.fingerprint(self.photo)

    def sources(self) -> list[Source]:
        """The files that hold its points."""
        found = []
        with blame(self.photo):
            for sidecar in sidecars(self.photo) + sidecars(self.photo.with_suffix("")):
                entry = ledger.entry_for(sidecar.path)
                is_own = entry is not None and entry.kind in ledger.REPLACEABLE
                source = self._own(sidecar, entry) if entry and is_own else self._foreign(sidecar, entry)
                found += [source] if source else []
        return found

    def _read(self, sidecar: Sidecar) -> LandmarkFile | None:
        try:
            content = read_landmark_file(sidecar.path, self.size, self.photo)
        except InputError as error:
            if isinstance(error.__cause__, OtherData):
                return None
            raise
        return content if content.faces or content.format == "json" else None  # ours can say that there is no face

    def _own(self, sidecar: Sidecar, entry: ledger.Entry) -> Source | None:
        if entry.picture:
            fresh = entry.picture == self.fingerprint
        else:  # version 1 of the ledger does not know the picture
            fresh = self.photo.stat().st_mtime <= sidecar.path.stat().st_mtime + COPIED_WITHIN
        if not self._is_for_this(sidecar, entry):
            return None
        content = self._read(sidecar)
        if content and not fresh and sidecar.number == 1:
            self.notes.append(f"{sidecar.path}: passed over, since {self.photo.name} has changed after it was written")
        return Source(sidecar, content, entry.kind) if content and fresh else None

    def _foreign(self, sidecar: Sidecar, entry: ledger.Entry | None) -> Source | None:
        content, earlier = self._read(sidecar), entry or ledger.last_entry_named(sidecar.path)
        if content is None or not self._is_for_this(sidecar, earlier):
            return None
        if entry and entry.kind == ledger.SUPERSEDED:
            return Source(sidecar, content, entry.kind)
        with blame(sidecar.path):
            if content.strange_columns and not all(face.scheme.name in NAMES for face in content.faces):
                doubt = f"its column {content.strange_columns[0]!r} suggests that x and y are not a face's points"
                raise InputError(f"{doubt}; add a column 'point' if they are, or else use --detect")
            if earlier and earlier.picture not in (None, self.fingerprint):
                self._picture_changed(sidecar, earlier)
            faces = [self._placed(face, content, by_facespace=earlier is not None) for face in content.faces]
        lists_all = sidecar.suffix.lower() not in ONE_FACE or bool(earlier and earlier.kind == ledger.CORRECTED)
        return Source(sidecar, replace(content, faces=faces), entry.kind if entry else None, lists_all)

    def _picture_changed(self, sidecar: Sidecar, earlier: ledger.Entry) -> None:
        """A person's points are for the picture that facespace saw, unless they were saved after it changed."""
        if sidecar.path.stat().st_mtime_ns >= self.photo.stat().st_mtime_ns:
            return
        if earlier.size and earlier.size != self.size:
            sizes = "its points were placed in a picture of {}x{}, and {} is now {}x{}"
            cause = sizes.format(*earlier.size, self.photo.name, *self.size)
            raise InputError(f"{cause}; delete the file, or save it again if they still fit")
        self.notes.append(
            f"{sidecar.path}: used, though {self.photo.name} has changed since; check that they still fit"
        )

    def _placed(self, face: Face, content: LandmarkFile, by_facespace: bool) -> Face:
        points = without_placeholders(face.points, self.size, origin=int(content.format == "pts"))
        if not by_facespace:
            points = made_upright(points, self.header, content.size, otherwise="upright")
        check_belongs(points, self.size)
        scheme = face.scheme
        if scheme.name == unknown_scheme(scheme.count).name:  # without the placeholders, a scheme may fit after all
            fitted = scheme_of(points)
            scheme = Template.over(fitted, scheme.lines, scheme.listing) if isinstance(scheme, Template) else fitted
        return replace(face, points=points, scheme=scheme)

    def _is_for_this(self, sidecar: Sidecar, entry: ledger.Entry | None) -> bool:
        """Whether `a.pts` is for `a.jpg`, where there may also be an `a.png`."""
        others = [] if sidecar.stem == self.photo else namesakes(self.photo)
        written_for = entry.picture if entry else None
        if not others or written_for == self.fingerprint:
            return True
        if written_for and written_for in map(ledger.fingerprint, others):
            return False
        without_own_name = [photo for photo in (self.photo, *others) if not has_whole_name_files(photo)]
        if without_own_name == [self.photo]:
            return True
        if without_own_name and self.photo not in without_own_name:
            return False
        if not is_foreign(sidecar.path):
            return False  # nobody's work is lost by detecting again
        whole_name = replace(sidecar, stem=self.photo).path.name
        cause = f"it may be for {self.photo.name} or for {others[0].name}"
        raise InputError(f"{sidecar.path}: {cause}; name it after the whole name of its photo, as in {whole_name}")
