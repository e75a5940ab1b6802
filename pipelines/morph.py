"""Morph one person into another, and the two public-domain portraits into each other."""

from facespace.studies.finders import finder_for
from facespace.studies.morphs import study
from facespace.workspace.settings import stage

with stage() as (params, (imm, out)):
    finder = finder_for(params["studies"])
    study(finder, imm, out, **params["morph"]).save()
