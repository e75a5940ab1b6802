"""Named movements of the face that change its picture equally, and as far as possible independently."""

from functools import lru_cache

import numpy as np

from facespace.chernoff.anatomy import uncrossed
from facespace.chernoff.directions import named_directions, part_movement, sketches
from facespace.chernoff.pictures import glances, pictures
from facespace.chernoff.space import ShapeSpace

VISIBLE = 0.0204  # one standard deviation of any column moves some part by at least this share of the face's width
# Room for these features to shrink as well as grow, as lengths of a movement of all points.
RESTING = {"mouth opening": 0.17, "brow height": 0.06, "jaw width": 0.06, "nose length": 0.18}
BLURS = (0.015, 0.03)  # in picture widths: the finer sees mostly lines, and the coarser mostly areas
# At 0 the directions are at right angles as movements of points, and at 1 as changes of the picture. More brings the
# pictures' distances closer to the rows', but by 0.7 the points' correlate under 0.9, and the names fit less well.
TOWARD_PICTURE = 0.35
PROBE = 0.7  # the picture is nearly linear in the points up to this many standard deviations
UNSEEN = (
    1e-4  # a floor, as a share of the strongest, for a direction of a poor decoder that leaves the picture as it is
)
ROUNDS = 2  # of drawing and rescaling; a third changes no strength by more than 1%


def calibrate(space: ShapeSpace) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """The resting face `(194, 2)`, and each named feature's movement for one standard deviation."""
    return _calibrate(space.decode(space.centre).astype(float).tobytes(), space.up.astype(float).tobytes())


@lru_cache(maxsize=4)
def _calibrate(face_bytes: bytes, decoder_bytes: bytes) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """Takes bytes, so that all tables that are fitted with one decoder share the work."""
    face = np.frombuffer(face_bytes).reshape(-1, 2)
    span = np.linalg.qr(np.frombuffer(decoder_bytes).reshape(face.size, -1))[0].T.reshape(-1, *face.shape)
    sketched = sketches(face)
    names = list(sketched)[: len(span)]
    drafts = np.array([sketched[name] for name in names])

    plain = named_directions(drafts, span, lambda movements: np.linalg.norm(movements, axis=(1, 2)))
    base = face + np.tensordot([RESTING.get(name, 0) for name in names], plain, 1)
    changes = np.hstack(_changes(base, PROBE * _visible(base, plain))).astype(float)
    overlap = changes @ changes.T  # between the plain directions' changes to the picture

    def strength(movements: np.ndarray) -> np.ndarray:
        amounts = np.tensordot(movements, plain, ((1, 2), (1, 2)))
        return np.sqrt((amounts @ overlap * amounts).sum(1))

    squares, axes = np.linalg.eigh(overlap)
    whitening = axes * squares.clip(UNSEEN * squares.max()) ** (-TOWARD_PICTURE / 2) @ axes.T
    effects = _visible(base, named_directions(drafts, np.tensordot(whitening, plain, 1), strength))
    for _ in range(ROUNDS):
        seen = np.prod([np.linalg.norm(change, axis=1) for change in _changes(base, effects)], 0) ** (1 / len(BLURS))
        effects = _visible(base, effects / seen[:, None, None])
    base.flags.writeable = effects.flags.writeable = False
    return base, dict(zip(names, effects, strict=True))


def _changes(base: np.ndarray, movements: np.ndarray) -> list[np.ndarray]:
    """For each blur, the differences `(K, pixels)` between the pictures at plus and minus each movement."""
    high, low = (pictures(uncrossed(base + sign * movements)) for sign in (1, -1))
    return [glances(high, blur) - glances(low, blur) for blur in BLURS]


def _visible(base: np.ndarray, movements: np.ndarray) -> np.ndarray:
    """The movements under one factor, at which the least of them can just be seen."""
    return movements * VISIBLE * np.ptp(base[:, 0]) / part_movement(movements).min()
