"""FEI's mean faces and smile vector, tried on held-out people and on an outside portrait."""

import numpy as np

from facespace.studies.finders import finder_for
from facespace.studies.smiles import study
from facespace.workspace.settings import stage

with stage() as (params, (fei, detected, out, metrics)):
    finder = finder_for(params["studies"])
    study(finder, fei, np.load(detected), out, **params["smile"]).save(metrics)
