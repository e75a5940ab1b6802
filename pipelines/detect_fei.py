"""Give the FEI photos a model's 68 points (model-labelled), so that they correspond with any photo's."""

import numpy as np

from facespace.formats.files import staged
from facespace.studies.fei import detect
from facespace.studies.finders import finder_for
from facespace.workspace.settings import stage

with stage() as (params, (fei, out)), staged(out) as draft:
    finder = finder_for(params["studies"], threads=1)
    np.save(draft, detect(finder, fei))
