"""Identify made-up people from some of their named features, and photographed ones from part of a photo."""

import numpy as np

from facespace.studies.identify import study
from facespace.workspace.settings import stage

with stage() as (params, (names, orl, fei, detected, out, metrics)):
    study(names, orl, fei, np.load(detected), out, params["seed"], **params["identify"]).save(metrics)
