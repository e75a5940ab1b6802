"""FEI's mean faces and smile vector, tried on held-out people and on an outside portrait."""

import numpy as np

from facespace.landmarks.find import FaceFinder
from facespace.studies.smiles import study
from facespace.workspace.settings import stage

with stage() as (params, (fei, detected, out, metrics)):
    finder = FaceFinder(params["studies"]["model"], params["studies"]["finder"])
    study(finder, fei, np.load(detected), out, **params["smile"]).save(metrics)
