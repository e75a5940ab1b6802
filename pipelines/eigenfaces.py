"""Eigenfaces of CelebA in colour, of FEI's neutral faces, and of FEI's two expressions together."""

import numpy as np

from facespace.studies.eigenfaces import study
from facespace.studies.finders import finder_for
from facespace.workspace.settings import stage

with stage() as (params, (celeba, fei, detected, out, metrics)):
    finder = finder_for(params["studies"])
    study(finder, celeba, fei, np.load(detected), out, **params["eigenfaces"]).save(metrics)
