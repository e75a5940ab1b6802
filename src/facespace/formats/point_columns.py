"""What the headings of a table of points mean."""

import re
from collections.abc import Iterable, Sequence

from facespace.formats.files import natural_order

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


def point_columns(headings: Sequence[str]) -> list[tuple[str, str]]:
    """The (x, y) headings of each point, as in `x0, y0` or `nose_x, nose_y`, without boxes, gaze and 3D points."""
    families: dict[str, list[tuple[str, str]]] = {}  # pairs that differ only in a number
    present = set(headings)
    for heading in headings:
        for x in _X.finditer(heading):
            before, after = heading[: x.start()], heading[x.end() :]
            partners = [before + y + after for y in ("yY" if x[0] == "x" else "Yy")]
            partner = next((name for name in partners if name in present), None)
            is_box = any(before + width + after in present for width in ("w", "W", "width", "Width")) and before + after
            if partner and not is_box and not OTHER_PAIRS.match(re.sub(r"\d", "", plain(before + after))):
                families.setdefault(re.sub(r"\d+", "#", heading), []).append((heading, partner))
    for family in list(families):
        in_millimetres = family != family.lower() and len(families.get(family.lower(), ())) > 1  # OpenFace's X_0
        corners = re.fullmatch(r"(?i)x_?#?", family) and len(families[family]) <= 2
        if in_millimetres or (corners and len(families) > 1):
            del families[family]
    return [pair for pairs in families.values() for pair in sorted(pairs, key=lambda pair: natural_order(pair[0]))]
