"""XML listings: dlib's image list, and CVAT's export for images."""

from functools import partial
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, parse

from facespace.errors import InputError, blame
from facespace.formats.listings.listing import Listed, Listing, Shape, stated_size
from facespace.formats.naming import UNLABELLED, alphabetical, by_name, faces_of


def read_xml(path: Path) -> Listing:
    """Either kind, by its outermost element."""
    with blame(path, ParseError):
        root = parse(path).getroot()
    if root.tag == "annotations":
        return _cvat(root)
    if root.find(".//image[@file]") is None:
        raise InputError("not dlib's XML, which has <image file=...>, nor CVAT's, which starts with <annotations>")
    return _dlib(root)


def _dlib(root: Element) -> Listing:
    listing, boxes_alone = Listing(order=_as_dlib_orders, usual="stored"), 0
    for image in root.iter("image"):
        size = stated_size(image.get("width"), image.get("height"))
        for box in image.iter("box"):
            if box.find("part") is None:
                boxes_alone += 1
            elif box.get("ignore") != "1":
                listing.entries.append(Listed(image.attrib["file"], partial(_parts, box), size))
    listing.pass_over(boxes_alone, "boxes without parts")
    return listing


def _as_dlib_orders(names: list[str]) -> list[str]:
    """Alphabetically, but that plain numbers count up whether or not they have leading zeros."""
    return sorted(names, key=int) if all(map(str.isdecimal, names)) else sorted(names)


def _parts(box: Element, _: Path) -> list[Shape]:
    parts = [(part.attrib["name"], (float(part.attrib["x"]), float(part.attrib["y"]))) for part in box.iter("part")]
    return [by_name(parts)]


def _cvat(root: Element) -> Listing:
    if root.find("track") is not None and root.find("image") is None:
        raise InputError("this is CVAT's export for video; export the task as 'CVAT for images'")
    declared = [name for label in root.iterfind("meta//label/name") for name in by_name([(label.text, 0)])]

    def order(names: list[str]) -> list[str]:
        first = [] if all(map(str.isdecimal, names)) else [name for name in declared if name in names]
        return list(dict.fromkeys([*first, *alphabetical(names)]))

    listing = Listing(order=order, usual="upright")
    images = root.findall("image")
    for image in images:
        if image.find(".//points") is not None:
            size = stated_size(image.get("width"), image.get("height"))
            listing.entries.append(Listed(image.attrib["name"], partial(_cvat_faces, image), size))
    listing.pass_over(len(images) - len(listing.entries), "images without points")
    return listing


def _places(shape: Element) -> list[tuple[float, ...]]:
    places = [tuple(map(float, pair.split(","))) for pair in shape.attrib["points"].split(";")]
    return [UNLABELLED] * len(places) if shape.get("outside") == "1" else list(places)


def _cvat_faces(image: Element, _: Path) -> list[Shape]:
    """A face is a skeleton, one shape of many points, or a group of shapes with different labels."""
    faces: list[Shape] = [
        by_name((point.attrib["label"], _places(point)[0]) for point in skeleton.iter("points"))
        for skeleton in image.findall("skeleton")
    ]
    shapes = image.findall("points")
    if len({shape.get("label") for shape in shapes}) == 1 and all(len(_places(shape)) > 1 for shape in shapes):
        return faces + [_places(shape) for shape in shapes]
    points = []
    for shape in shapes:
        places, label = _places(shape), shape.attrib["label"]
        names = [label] if len(places) == 1 else [f"{label} {number}" for number in range(len(places))]
        points += [(shape.get("group_id"), name, place) for name, place in zip(names, places, strict=True)]
    return faces + list(faces_of(points))
