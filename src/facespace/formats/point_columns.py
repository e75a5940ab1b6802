"""What the headings of a table of points mean."""

import re
from collections.abc import Iterable, Sequence

from facespace.errors import InputError
from facespace.formats.files import natural_order

Pair = tuple[str, str]

IMAGE = ["image", "imagename", "imagepath", "imagefile", "img", "imgname", "imgpath", "file", "filename", "filepath"]
IMAGE += ["photo", "picture", "path", "imageid"]
POINT = ("point", "landmark", "keypoint", "part", "pointid", "landmarkid", "keypointid", "pointname", "pt", "lm")
FACE = ("face", "faceid", "facenumber", "instance")
TIME = re.compile(r"frame|time|duration|fixation|saccade|^(t|ms|sec|seconds|sample|onset|trial)$")
# A pair of columns with one of these words before its x and y is about something other than a point of the face.
OTHER_PAIRS = re.compile(
    r"^(gaze|pose|eyelmk|(face|head)?(b?box|bb|boundingbox|rect|roi|crop)|(face|head|image|img)(cent(er|re))?$"
    r"|(cent(er|re)|offset|origin|scale|size|resolution|dpi|min|max|topleft|bottomright)$)"
)
_X = re.compile(r"(?<![A-Za-z])[xX](?![A-Za-z])|(?<=[a-z])X(?![a-z])")


def plain(heading: str) -> str:
    """A heading's letters and digits in lower case, without a unit in brackets."""
    return re.sub(r"[(\[].*?[)\]]|[\W_]", "", heading).casefold()


def column_named(headings: Iterable[str], names: Sequence[str]) -> str | None:
    """The heading that is the earliest of `names`, however it is spelt."""
    known = {plain(heading): heading for heading in reversed(list(headings))}
    return next((known[name] for name in names if name in known), None)


def point_columns(headings: Sequence[str]) -> list[Pair]:
    """The (x, y) headings of each point, as in `x0, y0` or `nose_x, nose_y`, without boxes, gaze and 3D points."""
    families: dict[str, list[Pair]] = {}  # pairs that differ only in a number
    present = set(headings)
    for heading in headings:
        if partner := _partner(heading, present):
            families.setdefault(_family(heading), []).append((heading, partner))
    for family in list(families):
        in_millimetres = family != family.lower() and len(families.get(family.lower(), ())) > 1  # OpenFace's X_0
        of_a_box = re.fullmatch(r"(?i)x_?#?", family) and len(families[family]) <= 2  # x, y or x1, y1, x2, y2
        repeated = {f"{family} (#)", f"{family}.#"} & families.keys()  # x, y, x, y, ..., once they are told apart
        if in_millimetres or (of_a_box and len(families) > 1 and not repeated):
            del families[family]
    pairs = [pair for family in families.values() for pair in sorted(family, key=lambda pair: natural_order(pair[0]))]
    used = [heading for pair in pairs for heading in pair]
    kinds = set(map(_family, used))
    for heading in sorted(present - set(used)):
        if _family(heading) in kinds:
            raise InputError(f"column {heading!r} has no partner; each point needs an x and a y")
    if len(set(used)) < len(used):
        raise InputError("several columns have the same heading; number them, as in x0, y0, x1, y1")
    return pairs


def _family(heading: str) -> str:
    return re.sub(r"\d+", "#", heading)


def _partner(heading: str, present: set[str]) -> str | None:
    """The heading of y, if `heading` is that of a point's x."""
    for x in _X.finditer(heading):
        before, after = heading[: x.start()], heading[x.end() :]
        has_width = any(before + width + after in present for width in ("w", "W", "width", "Width"))
        if (has_width and before + after) or OTHER_PAIRS.match(re.sub(r"\d", "", plain(before + after))):
            continue
        for y in "yY" if x[0] == "x" else "Yy":
            if before + y + after in present:
                return before + y + after
    return None
