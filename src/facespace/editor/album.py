"""The photos that are being edited: their faces as last read or saved, and finding those of the rest meanwhile."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from facespace.editor import keeping
from facespace.editor.checks import NO_FACE, Check, Checks
from facespace.editor.drafts import Draft
from facespace.editor.pictures import THUMBNAIL, Box, Pictures, modified
from facespace.editor.proposals import Proposals
from facespace.errors import InputError
from facespace.formats.beside import Marks, read_beside
from facespace.formats.face import Face
from facespace.formats.images import image_size, read_image
from facespace.geometry.schemes import Scheme
from facespace.parallel import WORKERS

LOOKERS = max(1, WORKERS - 1)  # one core is left for the page


@dataclass(frozen=True, eq=False)
class State:
    """A photo as it was on disk at `stamp`, or else the `error` that keeps it from being edited.

    `faceless` says that a person has checked it as having no face. `version` orders the changes of all photos.
    """

    marks: Marks
    scheme: Scheme
    stamp: str = ""
    size: tuple[int, int] = (0, 0)
    picture: int = 0  # when the photo's own file last changed
    drafts: list[Draft] = field(default_factory=list)
    faceless: bool = False
    error: str | None = None
    version: int = 0

    @property
    def is_checked(self) -> bool:
        """Whether a person has checked all of it."""
        return all(draft.checked for draft in self.drafts) if self.drafts else self.faceless

    @property
    def frames(self) -> list[Box]:
        """The box of each face's thumbnail, or of the whole photo if it has no face."""
        if self.error:
            return []
        return [draft.frame(self.scheme, self.size) for draft in self.drafts] or [(0, 0, *self.size)]


class Album:
    """Photos by number. New faces get `scheme` and a file with `suffix`; `insist` also gives it to a model's files."""

    def __init__(self, photos: Sequence[Path], proposals: Proposals, scheme: Scheme, suffix: str, insist: bool):
        self.photos, self.proposals, self.pictures = photos, proposals, Pictures()
        self.scheme, self._suffix, self._insist = scheme, suffix, insist
        self._checks = Checks()
        self._states: dict[int, State] = {}
        self._schemes: dict[tuple[int, str], Scheme] = {}
        self._version = 1
        self._lock = threading.Lock()
        self._photo_locks = [threading.RLock() for _ in photos]
        self._closing = threading.Event()
        self._lookers: list[threading.Thread] = []
        self.unsaved: dict[int, Path] = {}  # copies of the changes that did not reach their photo's file

    def start(self) -> None:
        """Begin to look at every photo."""
        numbers = iter(range(len(self.photos)))

        def look() -> None:
            while not self._closing.is_set() and (number := next(numbers, None)) is not None:
                self.state(number)

        self._lookers = [threading.Thread(target=look, daemon=True) for _ in range(LOOKERS)]
        for looker in self._lookers:
            looker.start()

    def close(self) -> None:
        """Stop looking, and wait for any save that is under way."""
        self._closing.set()
        for looker in self._lookers:
            looker.join()
        for lock in self._photo_locks:
            with lock:
                pass

    def snapshot(self) -> tuple[int, dict[int, State]]:
        """The latest version, and the state of each photo that has been looked at."""
        with self._lock:
            return self._version, dict(self._states)

    def state(self, number: int) -> State:
        """A photo as it was last read or saved."""
        return self._states.get(number) or self.refreshed(number)

    def refreshed(self, number: int) -> State:
        """A photo as it is on disk now."""
        photo, stamp = self.photos[number], ""
        with self._photo_locks[number]:
            known = self._states.get(number)
            try:
                stamp = keeping.stamp_of(photo)
                state = known if known and known.stamp == stamp and not known.error else self._study(photo, stamp)
            except Exception as error:  # whatever is wrong with one photo, it must not stay waiting for ever
                message = str(error) if isinstance(error, InputError) else f"{photo}: {error!r}"
                is_known = known and known.error == message
                state = known if known and is_known else State(Marks(photo), self.scheme, stamp, error=message)
            return state if state is known else self._store(number, state)

    def _store(self, number: int, state: State) -> State:
        with self._lock:
            self._version += 1
            self._schemes[number, state.stamp] = state.scheme
            self._states[number] = replace(state, version=self._version)
            return self._states[number]

    def _study(self, photo: Path, stamp: str) -> State:
        marks, image = read_beside(photo), read_image(photo)
        counts = {len(face.points) for face in marks.faces}
        if len(counts) > 1:
            raise InputError(f"{photo}: its faces have different numbers of points: {sorted(counts)}")
        scheme = self.scheme
        if marks.origin == "none" or (self._insist and marks.replaceable and counts != {scheme.count}):
            drafts = self.proposals.detect(image, scheme)
        else:
            if marks.faces and not (self._insist and counts == {scheme.count}):
                scheme = marks.faces[0].scheme
            drafts = [self._from_file(face, marks, scheme, image) for face in marks.faces]
        check = None if drafts or not marks.files else self._checks.get(photo, NO_FACE)
        state = State(marks, scheme, stamp, image_size(image), modified(photo), drafts, bool(check and check.checked))
        for frame in state.frames:
            self.pictures.part(photo, frame, THUMBNAIL, image)
        return state

    def _from_file(self, face: Face, marks: Marks, scheme: Scheme, image: np.ndarray) -> Draft:
        """With no record of which points a person placed, all those of a person's file count as theirs."""
        points = self.proposals.template(scheme).complete(face.points)
        hidden = np.flatnonzero(~face.labelled).tolist()
        check = self._checks.get(marks.photo, face.points)
        doubts = None if check and check.checked else self.proposals.doubts(image, points, scheme)
        if check and doubts is not None and len(check.pinned) < scheme.count:
            doubts[check.pinned] = 0
        check = check or Check(False, [] if marks.replaceable else np.flatnonzero(face.labelled).tolist())
        return Draft(points, hidden, check.pinned, doubts, check.checked, face.confidence)

    def scheme_at(self, number: int, stamp: str) -> Scheme:
        """The scheme that a photo had when its files were at `stamp`."""
        return self._schemes.get((number, stamp)) or self.state(number).scheme

    def save(self, number: int, stamp: str, drafts: list[Draft], faceless: bool, overwrite: bool = False) -> State:
        """Save faces that were edited from the files at `stamp`. If that fails, the error says where a copy is.

        Files that have changed since are a `Conflict`. With `overwrite` they are copied, and then replaced.
        """
        photo, scheme = self.photos[number], self.scheme_at(number, stamp)
        faces = [draft.to_face(scheme) for draft in drafts]
        with self._photo_locks[number]:
            try:
                marks = keeping.save_over(photo, stamp, faces, self._suffix, overwrite)
                facts = keeping.stamp_of(photo), image_size(photo), modified(photo)
                self._remember(marks, drafts, faceless)
            except InputError as error:
                if copy := keeping.keep_unsaved(photo, stamp, faces):
                    self.unsaved[number] = copy
                raise type(error)(f"{error}. A copy of your points is in {copy}" if copy else str(error)) from error
            if (copy := self.unsaved.pop(number, None)) and stamp in copy.name:  # else it is a version given up
                copy.unlink(missing_ok=True)
            for draft, face in zip(drafts, faces, strict=True):
                if draft.checked:
                    self.proposals.learn(face)
            return self._store(number, State(marks, scheme, *facts, drafts, faceless and not drafts))

    def _remember(self, marks: Marks, drafts: list[Draft], faceless: bool) -> None:
        for face, draft in zip(marks.faces, drafts, strict=False):
            self._checks.put(marks.photo, face.points, Check(draft.checked, draft.pinned))
        if not drafts:
            self._checks.put(marks.photo, NO_FACE, Check(faceless, []))
