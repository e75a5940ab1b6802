"""Changes of a 68-point shape toward faces that 300-W has few of. A morph that is warped to one takes on its look."""

import numpy as np

UPPER_LIDS, LOWER_LIDS = [37, 38, 43, 44], [41, 40, 47, 46]
EYES = (slice(36, 42), slice(42, 48))
JAW, NOSE, MOUTH = slice(0, 17), slice(27, 36), slice(48, 68)
# These ranges are judged from photos.
LID_TRAVEL = (0.8, 0.97)  # of the way to the lower lid; at 1 the mesh would have triangles with no area
INFANT_DROP = (0.72, 0.9)  # an infant's distances below the eyes, as a share of an adult's
INFANT_EYES, INFANT_CHEEKS, INFANT_MOUTH = (1.0, 1.2), (1.0, 1.08), (0.8, 0.95)


def with_eyes_shut(shape: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """`shape` with both upper lids brought down, so that a warp draws their skin over the eyes."""
    shut = shape.copy()
    shut[UPPER_LIDS] += random.uniform(*LID_TRAVEL) * (shape[LOWER_LIDS] - shape[UPPER_LIDS])
    return shut


def as_infant(shape: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """An upright `shape` with a short lower face, large eyes, full cheeks and a small mouth."""
    young, level = shape.copy(), np.mean([shape[eye, 1] for eye in EYES])
    drop = random.uniform(*INFANT_DROP)
    for part in (JAW, NOSE, MOUTH):
        young[part, 1] -= (1 - drop) * (shape[part, 1] - level).clip(0)
    eyes = random.uniform(*INFANT_EYES)
    cheeks, mouth = (random.uniform(*INFANT_CHEEKS), 1), (random.uniform(*INFANT_MOUTH), 1)
    for part, factor in ((EYES[0], eyes), (EYES[1], eyes), (JAW, cheeks), (MOUTH, mouth)):
        middle = young[part].mean(0)
        young[part] = middle + (young[part] - middle) * factor
    return young
