"""From a photo and its files to what the editor shows of it."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from facespace.editor.checks import NO_FACE, Check, Checks
from facespace.editor.drafts import Draft
from facespace.editor.pictures import THUMBNAIL, Box, Pictures, modified
from facespace.editor.proposals import Proposals
from facespace.errors import InputError
from facespace.formats.beside import Marks, read_beside
from facespace.formats.face import Face
from facespace.formats.images import image_size, read_image
from facespace.geometry.align import invert, move, scaling
from facespace.geometry.schemes import Scheme

# A large JPEG is decoded several times faster at a fraction of its size.
SEARCHED_SIDE = 2000  # pixels; the finder looks for faces from a sixtieth of the side, and needs 32 pixels
SHARP_FACE = 300  # pixels; the networks and the thumbnails see no more of a face than about this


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


@dataclass(frozen=True)
class Reader:
    """New faces get `scheme`, and with `insist` so do files with as many points.

    A file that holds only a model's result is passed over with `afresh`, or if it cannot have the scheme insisted on.
    """

    proposals: Proposals
    scheme: Scheme
    insist: bool
    afresh: bool
    pictures: Pictures = field(default_factory=Pictures)
    checks: Checks = field(default_factory=Checks)

    def read(self, photo: Path, stamp: str) -> State:
        """A photo's faces, from its files or else by detection. Their thumbnails are made while it is decoded."""
        marks, size, scheme = read_beside(photo), image_size(photo), self.scheme
        counts = {len(face.points) for face in marks.faces}
        if len(counts) > 1:
            raise InputError(f"{photo}: its faces have different numbers of points: {sorted(counts)}")
        is_unwanted = self.afresh or (self.insist and counts != {scheme.count})
        if marks.origin == "none" or (marks.replaceable and is_unwanted):
            image, drafts = self._detect(photo, size)
        else:
            if marks.faces and not (self.insist and counts == {scheme.count}):
                scheme = marks.faces[0].scheme
            image = read_image(photo, int(_narrowest([face.points for face in marks.faces]) // SHARP_FACE))
            drafts = [self._from_file(face, marks, scheme, image, size) for face in marks.faces]

        check = self.checks.get(photo, NO_FACE) if marks.files and not drafts else None
        state = State(marks, scheme, stamp, size, modified(photo), drafts, faceless=bool(check and check.checked))
        for frame in state.frames:
            self.pictures.part(photo, frame, THUMBNAIL, image)
        return state

    def _detect(self, photo: Path, size: tuple[int, int]) -> tuple[np.ndarray, list[Draft]]:
        image = read_image(photo, max(size) // SEARCHED_SIDE)
        drafts = self.proposals.detect(image, self.scheme)
        if image_size(image) != size and _narrowest([draft.points for draft in drafts]) < SHARP_FACE:
            image = read_image(photo)
            drafts = self.proposals.detect(image, self.scheme)
        return image, [replace(draft, points=move(_enlarging(image, size), draft.points)) for draft in drafts]

    def _from_file(self, face: Face, marks: Marks, scheme: Scheme, image: np.ndarray, size: tuple[int, int]) -> Draft:
        """With no record of which points a person placed, all those of a person's file count as theirs."""
        points = self.proposals.template(scheme).complete(face.points)
        hidden, labelled = np.flatnonzero(~face.labelled).tolist(), np.flatnonzero(face.labelled).tolist()
        check = self.checks.get(marks.photo, face.points) or Check(False, [] if marks.replaceable else labelled)
        doubts = None
        if not check.checked:
            doubts = self.proposals.doubts(image, move(invert(_enlarging(image, size)), points), scheme)
        return Draft(points, hidden, check.pinned, doubts, check.checked, face.confidence)


def _narrowest(shapes: list[np.ndarray]) -> float:
    """The longer side of the smallest of the faces; 0 if there is none."""
    return min((float((np.nanmax(points, 0) - np.nanmin(points, 0)).max()) for points in shapes), default=0)


def _enlarging(image: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    return scaling(*np.divide(size, image_size(image)))
