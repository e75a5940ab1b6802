"""A face-perception study on London, with its measures checked on Canada."""

from facespace.studies.finders import finder_for
from facespace.studies.perception import study
from facespace.workspace.settings import stage

with stage() as (params, (london, canada, out, metrics)):
    finder = finder_for(params["studies"], threads=1)
    study(finder, london, canada, out, params["seed"], **params["perception"]).save(metrics)
