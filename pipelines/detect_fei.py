"""Give the FEI photos a model's 68 points (model-labelled), so that they correspond with any photo's."""

import numpy as np

from facespace.formats.files import staged
from facespace.landmarks.find import FaceFinder
from facespace.studies.fei import detect
from facespace.workspace.settings import stage

with stage() as (params, (fei, out)), staged(out) as draft:
    finder = FaceFinder(params["studies"]["model"], params["studies"]["finder"], threads=1)
    np.save(draft, detect(finder, fei))
