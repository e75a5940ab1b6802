"""The photos that are being edited: their faces as last read or saved, and finding those of the rest meanwhile."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from facespace.editor import keeping
from facespace.editor.checks import NO_FACE, Check
from facespace.editor.drafts import Draft
from facespace.editor.pictures import modified
from facespace.editor.reading import Reader, State
from facespace.errors import InputError
from facespace.formats.beside import Marks
from facespace.formats.images import image_size
from facespace.geometry.schemes import Scheme
from facespace.parallel import WORKERS

LOOKERS = max(1, WORKERS - 1)  # one core is left for the page
FIRST_PAGE = 24  # but not until about a page of photos is ready


class Album:
    """Photos by number. One that has no landmark file gets one with `suffix`."""

    def __init__(self, photos: Sequence[Path], reader: Reader, suffix: str) -> None:
        self.photos, self._reader, self._suffix = photos, reader, suffix
        self.proposals, self.pictures, self._checks = reader.proposals, reader.pictures, reader.checks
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

        def look(until: int) -> None:
            for number in numbers:
                self.state(number)
                if number >= until or self._closing.is_set():
                    break

        limits = [len(self.photos)] * LOOKERS + [FIRST_PAGE]
        self._lookers = [threading.Thread(target=look, args=[until], daemon=True) for until in limits]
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
                if known and known.stamp == stamp and not known.error:
                    return known
                return self._store(number, self._reader.read(photo, stamp))
            except Exception as error:  # whatever is wrong with one photo, it must not stay waiting for ever
                message = str(error) if isinstance(error, InputError) else f"{photo}: {error!r}"
                if known and known.error == message:
                    return known
                return self._store(number, State(Marks(photo), self._reader.scheme, stamp, error=message))

    def _store(self, number: int, state: State) -> State:
        with self._lock:
            self._version += 1
            self._schemes[number, state.stamp] = state.scheme
            self._states[number] = replace(state, version=self._version)
            return self._states[number]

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
            for index, draft in enumerate(drafts):
                if draft.checked:
                    self.proposals.learn_from((number, index), draft, scheme)
            return self._store(number, State(marks, scheme, *facts, drafts, faceless and not drafts))

    def _remember(self, marks: Marks, drafts: list[Draft], faceless: bool) -> None:
        for face, draft in zip(marks.faces, drafts, strict=False):
            self._checks.put(marks.photo, face.points, Check(draft.checked, draft.pinned))
        if not drafts:
            self._checks.put(marks.photo, NO_FACE, Check(faceless, []))
