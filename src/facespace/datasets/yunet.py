"""YuNet's weights, fetched like a data set. They mark the faces in 300-W's photos that nobody labelled."""

import re

from facespace.datasets.dataset import Dataset, Source
from facespace.landmarks.yunet import ADDRESS, FILE

DATASET = Dataset(
    credit="YuNet: Wu, Peng and Yu. MIT.",
    variants={
        "whole": Source(
            {FILE: ADDRESS},
            used=re.escape(FILE),
            counts={"*": 1},
            digest="b89a60546083e88e8822bedf29065a7716cfe8021f8d8d9cefd6d70cd076664f",
        )
    },
)
