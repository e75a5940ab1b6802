"""One photo's points as JSON: facespace's own, LabelMe's and OpenPose's."""

import json
import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from facespace.errors import InputError
from facespace.formats.face import Face, as_labels
from facespace.formats.naming import Named, alphabetical, by_name, faces_of, named_faces
from facespace.geometry.recognise import FEW_POINTS, conflict, scheme_of
from facespace.geometry.schemes import NAMES, Scheme, built_in

VERSION = 1


def dialect(content: Any) -> str | None:
    """`json` for facespace's own, `labelme`, `labelme lines`, `openpose`, or None for JSON about anything else."""

    def lists(key: str, inner: str) -> bool:
        items = content.get(key)
        return isinstance(items, list) and all(isinstance(item, dict) and inner in item for item in items)

    if not isinstance(content, dict):
        return None
    if lists("faces", "points") and (content["faces"] or "version" in content):
        return "json"
    if lists("shapes", "points") and any(map(_is_point, content["shapes"])):
        return "labelme"
    if lists("shapes", "points") and _whole_faces(content):
        return "labelme lines"
    return "openpose" if lists("people", "face_keypoints_2d") and content["people"] else None


def parse_own(content: dict[str, Any]) -> list[Face]:
    """Undo `format_json`."""
    if float(content.get("version", VERSION)) > VERSION:
        raise InputError(f"format version {content['version']} needs a newer facespace")
    scheme = built_in(content["scheme"]) if content.get("scheme") in NAMES else None
    if "scheme_definition" in content:
        scheme = Scheme.from_dict(content["scheme_definition"])
    faces = []
    for record in content["faces"]:
        points = as_labels([point or (np.nan, np.nan) for point in record["points"]])
        doubts, names = np.array(record.get("doubts", ()), float), tuple(map(str, record.get("names", ())))
        confidence = 1.0 if record.get("confidence") is None else float(record["confidence"])
        if not math.isfinite(confidence):
            raise InputError(f"a face's confidence must be a number, not {confidence}")
        faces.append(
            Face(
                points,
                confidence,
                _if_plausible(scheme, points),
                doubts if doubts.shape == (len(points),) else None,
                names if len(names) == len(points) else None,
            )
        )
    return faces


def _if_plausible(scheme: Scheme | None, points: np.ndarray) -> Scheme | None:
    """A stated scheme, unless the points were replaced by others, or plainly follow another built-in one."""
    if scheme is None or scheme.count != len(points):
        return None
    return None if conflict(scheme, scheme_of(points)) else scheme


def _listed(values: np.ndarray, decimals: int) -> list[Any]:
    """JSON has no NaN, so null stands for it."""
    return np.where(np.isnan(values), np.array(None), values.astype(float).round(decimals)).tolist()


def face_record(face: Face) -> dict[str, object]:
    """A face as JSON values."""
    box, points = _listed(face.box, 3), _listed(face.points, 3)
    return {"confidence": round(float(face.confidence), 4), "box": box, "points": points}


def format_json(faces: Sequence[Face]) -> str:
    """The faces with their scheme: its name, and also its definition unless it is built in."""
    content: dict[str, object] = {"version": VERSION}
    if faces:
        scheme = faces[0].scheme
        content["scheme"] = scheme.name
        usual = built_in(scheme.name) if scheme.name in NAMES else None
        says_more = scheme.parts or scheme.lines or scheme.mirror or scheme.normalise
        if says_more and not (usual and (usual.count, usual.lines) == (scheme.count, scheme.lines)):
            content["scheme_definition"] = scheme.to_dict()
    records = list(map(face_record, faces))
    for face, record in zip(faces, records, strict=True):
        record |= {} if face.doubts is None else {"doubts": _listed(face.doubts, 2)}
        record |= {"names": face.names} if face.names else {}
    return json.dumps(content | {"faces": records}) + "\n"


def _is_point(shape: dict[str, Any]) -> bool:
    return shape.get("shape_type") == "point"


def _whole_faces(content: dict[str, Any]) -> list[np.ndarray]:
    """LabelMe's polygons and lines that were clicked through all the points of a built-in scheme."""
    outlines = [np.array(shape["points"], float) for shape in content["shapes"]]
    return [
        points
        for points in outlines
        if points.shape[1:] == (2,) and len(points) > FEW_POINTS and scheme_of(points).name in NAMES
    ]


def labelme_shapes(content: dict[str, Any]) -> Sequence[Named | np.ndarray]:
    """The shapes of type `point`, a face for each group; without any, the lines that are whole faces."""
    points = filter(_is_point, content["shapes"])
    named = faces_of((shape.get("group_id"), shape["label"], shape["points"][0]) for shape in points)
    return named or _whole_faces(content)


def parse_labelme(content: dict[str, Any]) -> list[Face]:
    """The faces of `labelme_shapes`, with named points in the order of their labels."""
    shapes = labelme_shapes(content)
    named = [shape for shape in shapes if isinstance(shape, Mapping)]
    return named_faces(named, alphabetical) if named else [Face(as_labels(np.asarray(shape))) for shape in shapes]


def format_labelme(faces: Sequence[Face], earlier: dict[str, Any]) -> str:
    """An `earlier` LabelMe file with these faces in place of its points. All else in it stays."""
    shapes = [shape for shape in earlier["shapes"] if not _is_point(shape)]
    points = list(filter(_is_point, earlier["shapes"]))
    spelt = {name: shape["label"] for shape in points for name in by_name([(shape["label"], 0)])}
    groups = list(dict.fromkeys(shape.get("group_id") for shape in points))
    unused = 1 + max(shape.get("group_id") or 0 for shape in earlier["shapes"])
    for index, face in enumerate(faces):
        common = {"group_id": groups[index] if index < len(groups) else unused + index, "shape_type": "point"}
        names = face.names or [str(number) for number in range(len(face.points))]
        for name, point, labelled in zip(names, face.points.round(3).tolist(), face.labelled, strict=True):
            shapes += [{"label": spelt.get(name, name), "points": [point], **common, "flags": {}}] if labelled else []
    return json.dumps(earlier | {"shapes": shapes}, indent=2) + "\n"


def parse_openpose(content: dict[str, Any]) -> list[Face]:
    """Each person's face. A point that was not found has no confidence."""
    people = [np.reshape(person["face_keypoints_2d"], (-1, 3)) for person in content["people"]]
    return [Face(as_labels(np.where(rows[:, 2:] > 0, rows[:, :2], np.nan))) for rows in people if rows[:, 2].any()]
