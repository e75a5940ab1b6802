"""What the network and the templates propose: new faces, and doubts about the faces that files hold."""

from collections.abc import Hashable
from pathlib import Path

import numpy as np

from facespace.editor.drafts import Draft
from facespace.editor.experience import Experience
from facespace.editor.shape_model import distances, radius
from facespace.editor.templates import Template
from facespace.formats.face import Face
from facespace.geometry.correspondence import corresponding
from facespace.geometry.recognise import mean_shapes
from facespace.geometry.schemes import Scheme
from facespace.geometry.scores import face_scale
from facespace.landmarks.find import face_finder
from facespace.landmarks.model import HALF_CONFIDENCE_NME, MIN_CONFIDENCE

MOST_STRAY = 0.5  # in radii of the face: a network that ends further from where it was pointed has found another


class Proposals:
    """One model, and a template for each scheme."""

    def __init__(self, model: str | Path, detector: str | Path) -> None:
        self._finder = face_finder(model, detector, threads=1)
        self.scheme = self._finder.model.scheme
        self._given: dict[tuple[str, int], np.ndarray] = {}
        self._seen: dict[tuple[str, int], np.ndarray] = {}
        self._experience: dict[tuple[str, int], Experience] = {}
        if upright := self._finder.model.header.get("upright"):
            self._seen[self.scheme.name, self.scheme.count] = np.array(upright)

    def learn(self, face: Face, given: bool = False) -> None:
        """Take a face as the example of its scheme. Only one that is `given` outranks a built-in scheme's mean."""
        if face.labelled.all():
            (self._given if given else self._seen)[face.scheme.name, face.scheme.count] = face.points

    def learn_from(self, face: Hashable, draft: Draft, scheme: Scheme) -> None:
        """Learn from a checked `face`. One whose points are all a person's own says nothing of a model's errors."""
        self.learn(draft.to_face(scheme))
        if draft.start is not None and len(draft.pinned) < scheme.count:
            self.experience(scheme).add(face, draft.start, draft.points)

    def experience(self, scheme: Scheme) -> Experience:
        """The corrections that have been made in `scheme`."""
        return self._experience.setdefault((scheme.name, scheme.count), Experience(scheme))

    def template(self, scheme: Scheme) -> Template:
        """The best template that there is for `scheme`."""
        key = scheme.name, scheme.count
        examples = self._given.get(key), mean_shapes().get(scheme.name), self._seen.get(key)
        return Template(scheme, next((one for one in examples if one is not None and len(one) == scheme.count), None))

    def detect(self, image: np.ndarray, scheme: Scheme) -> list[Draft]:
        """The faces that the model finds, in `scheme`; none if its points say nothing of that scheme's."""
        if not self.template(scheme).follows(self.scheme):
            return []
        return [self._draft(found, scheme) for found in self._finder.find(image)]

    def refine(self, image: np.ndarray, points: np.ndarray, scheme: Scheme) -> Draft:
        """The network's face at a template's `points` if it is sure of one there, and otherwise the template."""
        found = self._look(image, points, scheme) if self.template(scheme).follows(self.scheme) else None
        if found and found.confidence >= MIN_CONFIDENCE:
            draft = self._draft(found, scheme)
            if np.hypot(*(draft.points - points).mean(0)) < MOST_STRAY * radius(points):
                return draft
        return Draft(points)

    def doubts(self, image: np.ndarray, points: np.ndarray, scheme: Scheme) -> np.ndarray | None:
        """For each of a file's points that the network also gives, the larger of its doubt and its disagreement."""
        own, theirs = corresponding(scheme, self.scheme)
        found = self._look(image, points, scheme) if len(own) else None
        if found is None:
            return None
        doubts = np.zeros(scheme.count)
        disagreement = np.linalg.norm(points[own] - found.points[theirs], axis=1)
        doubts[own] = np.maximum(disagreement, self._doubts_of(found)[theirs])
        return _percent(doubts, points, scheme)

    def _look(self, image: np.ndarray, points: np.ndarray, scheme: Scheme) -> Face | None:
        model, template = self._finder.model, self.template(self.scheme)
        if model.sees_whole:
            return model.whole(image)
        if not template.follows(scheme):
            return None
        return model.locate(image, model.region(template.from_scheme(points, scheme)))

    def _draft(self, found: Face, scheme: Scheme) -> Draft:
        points = self.template(scheme).from_scheme(found.points, self.scheme)
        doubts = self._doubts_of(found)[distances(points, found.points).argmin(1)]  # that of the nearest point found
        return Draft(points, doubts=_percent(doubts, points, scheme), confidence=float(found.confidence))

    def _doubts_of(self, found: Face) -> np.ndarray:
        """In pixels. A network that makes one pass says only how sure it is of the whole face."""
        if found.doubts is not None:
            return found.doubts
        expected_nme = HALF_CONFIDENCE_NME * np.sqrt(1 / max(found.confidence, 1e-6) - 1)
        return np.full(self.scheme.count, expected_nme / 100 * face_scale(found.points, self.scheme))


def _percent(pixels: np.ndarray, points: np.ndarray, scheme: Scheme) -> np.ndarray:
    return 100 * pixels / face_scale(points, scheme)
