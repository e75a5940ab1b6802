"""Eigenfaces of CelebA in colour, of FEI's neutral faces, and of FEI's two expressions together."""

import numpy as np

from facespace.landmarks.find import FaceFinder
from facespace.studies.eigenfaces import study
from facespace.workspace.settings import stage

with stage() as (params, (celeba, fei, detected, out, metrics)):
    finder = FaceFinder(params["studies"]["model"], params["studies"]["finder"])
    study(finder, celeba, fei, np.load(detected), out, **params["eigenfaces"]).save(metrics)
