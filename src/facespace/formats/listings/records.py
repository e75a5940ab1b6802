"""JSON listings: COCO keypoints, Label Studio's export, and LabelMe's files where they lie apart from the photos."""

import re
from collections import Counter
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit

import numpy as np

from facespace.errors import InputError
from facespace.formats.files import read_json
from facespace.formats.images import READABLE, image_size
from facespace.formats.listings.listing import Listed, Listing, Shape, stated_size
from facespace.formats.naming import alphabetical, by_name, faces_of
from facespace.formats.point_json import dialect, labelme_shapes

Record = dict[str, Any]


def read_records(path: Path) -> Listing:
    """Any of them, by its outermost value."""
    content = read_json(path)
    if isinstance(content, dict) and {"images", "annotations"} <= content.keys():
        return _coco(content)
    if (dialect(content) or "").startswith("labelme") and content.get("imagePath"):
        size = stated_size(content.get("imageWidth"), content.get("imageHeight"))
        return Listing(
            [Listed(str(content["imagePath"]), lambda _: labelme_shapes(content), size)], alphabetical, "upright"
        )
    if dialect(content):
        raise InputError("it holds one photo's points; give the folder in which it lies beside its photo")
    tasks = content if isinstance(content, list) else [content]
    if not all(isinstance(task, dict) and "data" in task for task in tasks):
        known = "COCO keypoints, with 'images' and 'annotations', nor Label Studio's export as JSON (not JSON-MIN)"
        raise InputError(f"not {known}")
    return _label_studio(tasks)


def _coco(content: Record) -> Listing:
    images = {str(image["id"]): image for image in content["images"]}
    annotations = [record for record in content["annotations"] if not record.get("iscrowd")]
    key = "face_kpts" if any("face_kpts" in record for record in annotations) else "keypoints"  # COCO-WholeBody
    labelled = [record for record in annotations if any(record.get(key) or ()) and record.get("face_valid", True)]
    labelled = [record for record in labelled if len(record[key]) % 3 or any(record[key][2::3])]
    faces = _face_category(labelled, content.get("categories") or [])
    used = {record.get("category_id") for record in faces}
    layouts = {
        one["id"]: tuple(one.get("keypoints") or ()) for one in content.get("categories") or [] if one["id"] in used
    }
    names = layouts if len(set(layouts.values())) > 1 else {}  # needed only where categories differ
    listing = Listing()
    listing.pass_over(len(annotations) - len(labelled), "annotations without a face's points")
    listing.pass_over(len(labelled) - len(faces), "annotations of other categories")
    for record in faces:
        if (image := images.get(str(record["image_id"]))) is None:
            raise InputError(f"an annotation is for image {record['image_id']}, which 'images' does not list")
        size = stated_size(image.get("width"), image.get("height"))
        shapes = partial(_keypoints, record[key], names.get(record.get("category_id"), ()))
        listing.entries.append(Listed(str(image["file_name"]), shapes, size))
    return listing


def _face_category(annotations: list[Record], categories: list[Record]) -> list[Record]:
    """The annotations of the one category with points, or of those that are called faces."""
    used = Counter(record.get("category_id") for record in annotations)
    known = {category["id"]: category for category in categories if category["id"] in used}
    layouts = {tuple(category.get("keypoints") or ()) for category in known.values()}
    if len(used) < 2 or (len(layouts) == 1 and any(layouts) and len(known) == len(used)):
        return annotations
    names = {number: str(known.get(number, {}).get("name", number)) for number in used}
    faces = {number for number, name in names.items() if "face" in name.casefold()}
    if not faces:
        listed = ", ".join(names.values())
        raise InputError(f"several categories have points ({listed}); give the faces' one the name 'face'")
    return [record for record in annotations if record.get("category_id") in faces]


def _keypoints(values: list[float], names: tuple[str, ...], _: Path) -> list[Shape]:
    if len(values) % 3:
        raise InputError(f"its {len(values)} keypoint values are not triples of x, y and visibility")
    triples = np.reshape(np.array(values, float), (-1, 3))
    points = np.where(triples[:, 2:] > 0, triples[:, :2], np.nan)
    return [by_name(zip(names, points, strict=True)) if len(names) == len(points) else points]


def _label_studio(tasks: list[Record]) -> Listing:
    listing, repeated = Listing(order=alphabetical, usual="upright"), 0
    for task in tasks:
        done = [one for one in task.get("annotations") or task.get("completions") or [] if _regions(one)]
        if done:
            best = max(reversed(done), key=lambda one: (bool(one.get("ground_truth")), one.get("updated_at") or ""))
            first = _regions(best)[0]
            size = stated_size(first.get("original_width"), first.get("original_height"))
            listing.entries.append(Listed(_task_image(task), partial(_task_faces, best, size), size))
            repeated += len(done) - 1
    listing.pass_over(len(tasks) - len(listing.entries), "tasks without points")
    listing.pass_over(repeated, "earlier annotations of the same task")
    return listing


def _regions(annotation: Record) -> list[Record]:
    regions = [] if annotation.get("was_cancelled") else annotation.get("result") or []
    return [region for region in regions if region.get("type") == "keypointlabels"]


def _task_image(task: Record) -> str:
    """The name in a task's address. Nothing is downloaded: the photo must lie with the listing."""
    for address in (value for value in task["data"].values() if isinstance(value, str)):
        parts = urlsplit(address)
        name = parse_qs(parts.query).get("d", [unquote(parts.path)])[0]  # local storage is /data/local-files/?d=a.jpg
        if Path(name).suffix.lower() in READABLE:
            return name
    raise InputError(f"task {task.get('id')} names no photo")


def _task_faces(annotation: Record, size: tuple[int, int] | None, photo: Path) -> list[Shape]:
    """Points are percentages of the picture. Those of one face share a parent, if there are several."""
    scale = np.array(size or image_size(photo)) / 100
    values = [(region.get("parentID"), region["value"]) for region in _regions(annotation)]
    return list(faces_of((face, at["keypointlabels"][0], scale * (at["x"], at["y"])) for face, at in values))


def without_upload_prefix(name: str) -> str:
    """Label Studio puts eight hexadecimal digits before the name of a photo that was uploaded to it."""
    return re.sub(r"(?<=/)[0-9a-f]{8}-(?=[^/]+$)", "", name)
