import cmath

import cv2
import numpy as np
import pytest

from facespace.geometry.align import from_complex
from facespace.geometry.resample import GREY, resample


@pytest.mark.parametrize("fill", [None, GREY])
def test_warping_only_the_part_in_view_equals_warping_it_all(fill):
    random = np.random.default_rng(0)
    image = cv2.resize(random.integers(0, 256, (12, 15, 3), np.uint8), (90, 70))
    for _ in range(200):
        factor, middle = cmath.rect(random.uniform(0.8, 4), random.uniform(-4, 4)), random.uniform(-60, 150, 2)
        matrix = from_complex(factor, 20 + 15j - factor * complex(*middle))
        border = cv2.BORDER_CONSTANT if fill else cv2.BORDER_REPLICATE
        whole = cv2.warpAffine(image, matrix, (40, 30), borderMode=border, borderValue=fill or 0)
        assert cv2.absdiff(resample(image, matrix, (40, 30), fill), whole).max() <= 2
