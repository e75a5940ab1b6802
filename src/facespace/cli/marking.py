"""What `facespace landmarks` does with one photo or video."""

import json
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from facespace.cli.batch import extended, progress
from facespace.errors import InputError, blame
from facespace.formats import points
from facespace.formats.guarded import Guard
from facespace.formats.images import image_size, read_image, write_image
from facespace.formats.points import Face
from facespace.formats.video import Video, write_video
from facespace.geometry.schemes import Scheme, scheme_for
from facespace.landmarks.find import FaceFinder
from facespace.landmarks.overlay import draw_faces
from facespace.landmarks.tracking import Tracker

Boxes = list[list[float]]


def read_boxes(path: Path, photos: Sequence[Path]) -> dict[Path, Boxes]:
    """Each photo's boxes, from a table that names it by its file name or by the end of its path."""
    from facespace.formats.numbers import numbers_in
    from facespace.formats.tables import find_column, read_table

    table, listed = read_table(path), dict[str, Boxes]()
    with blame(path):
        name, *sides = (find_column(table.columns, column) for column in ("image", "left", "top", "right", "bottom"))
        if len(numbers := numbers_in(table[sides])) < 4:
            raise InputError("left, top, right and bottom must hold numbers")
    for photo, box in zip(table[name], np.column_stack([numbers[side] for side in sides]).tolist(), strict=True):
        listed.setdefault(Path(str(photo).replace("\\", "/")).as_posix(), []).append(box)
    endings = {
        photo: [Path(*photo.absolute().parts[i:]).as_posix() for i in range(len(photo.absolute().parts))]
        for photo in photos
    }
    return {photo: listed[end] for photo in photos for end in reversed(endings[photo]) if end in listed}


class Marker:
    """Writes landmark files of one format under `out`, and never over one that someone has corrected."""

    def __init__(
        self, finder: FaceFinder, out: Path, suffix: str, detect: bool, min_face: float | None, pupils: bool
    ) -> None:
        self.finder, self.guard, self.suffix = finder, Guard(out), suffix
        self.detect, self.min_face, self.pupils = detect, min_face, pupils

    def _scheme(self, face: Face) -> Scheme:
        own = self.finder.model.scheme
        return own if own.count == len(face.points) else scheme_for(len(face.points))

    def _finished(self, face: Face) -> Face:
        if not self.pupils or len(face.points) != 68:
            return face
        return Face(np.vstack([scheme_for(68).eyes(face.points), face.points]), face.confidence)

    def photo(self, photo: Path, stem: Path, overlay: Path | None, boxes: Boxes | None) -> int:
        """Write a photo's faces, and return how many it has."""
        beside = None if self.detect or boxes else points.sidecar(photo)
        if beside and beside.parent.resolve() == stem.parent.resolve() and not self.guard.is_foreign(beside):
            beside = None  # an earlier run's own result, which another model or setting should replace
        image = read_image(photo) if overlay or not beside else None
        if beside:
            faces = points.read_faces(beside, image_size(photo))
        else:
            faces = self.finder.find(np.asarray(image), boxes, self.min_face)
        if not faces:
            raise InputError("no face found")
        faces = list(map(self._finished, faces))
        groups = [faces] if self.suffix in (".json", ".csv") else [[face] for face in faces]
        for number, group in enumerate(groups, 1):
            path = extended(stem, (f".face{number}" if number > 1 else "") + self.suffix)
            if not (beside and path.exists() and path.samefile(beside)):
                self.guard.write(path, points.format_faces(self.suffix, group, self._scheme(faces[0])))
        if overlay:
            write_image(overlay, draw_faces(np.asarray(image), [face.points for face in faces], self._scheme(faces[0])))
        return len(faces)

    def video(self, path: Path, stem: Path, overlay: Path | None) -> int:
        """Write every frame's faces to one file, and return how many faces were followed."""
        clip, tracker, as_json = Video(path), Tracker(self.finder, min_face=self.min_face), self.suffix == ".json"
        seen: set[int] = set()

        def frames() -> Iterator[np.ndarray]:
            for index, frame in enumerate(progress(clip, path.name, clip.frames)):
                faces = {number: self._finished(face) for number, face in tracker.update(frame).items()}
                seen.update(faces)
                if as_json:
                    records = [{"face": number} | points.face_record(face) for number, face in faces.items()]
                    text.write(",\n" * bool(index) + json.dumps({"frame": index, "faces": records}))
                else:
                    text.write(points.csv_rows(faces, f"{index},"))
                for face in faces.values() if overlay else ():
                    frame = draw_faces(frame, [face.points], self._scheme(face))
                yield frame
            if not seen:
                raise InputError(f"{path}: no face found")

        with tempfile.TemporaryFile("w+") as text:
            start = f'{{"version": {points.VERSION}, "fps": {clip.fps}, "frames": [\n'
            text.write(start if as_json else f"frame,{points.CSV_HEADER}")
            if overlay:
                write_video(overlay, frames(), clip.fps)
            else:
                for _ in frames():
                    pass
            text.write("\n]}\n" * as_json)
            text.seek(0)
            self.guard.write(extended(stem, ".json" if as_json else ".csv"), text)
        return len(seen)
