"""Morph one person into another, and the two public-domain portraits into each other."""

from facespace.landmarks.find import FaceFinder
from facespace.studies.morphs import study
from facespace.workspace.settings import stage

with stage() as (params, (imm, out)):
    finder = FaceFinder(params["studies"]["model"], params["studies"]["finder"])
    study(finder, imm, out, **params["morph"]).save()
