"""A face-perception study on London, with its measures checked on Canada."""

from facespace.landmarks.find import FaceFinder
from facespace.studies.perception import study
from facespace.workspace.settings import stage

with stage() as (params, (london, canada, out, metrics)):
    finder = FaceFinder(params["studies"]["model"], params["studies"]["finder"], threads=1)
    study(finder, london, canada, out, params["seed"], **params["perception"]).save(metrics)
