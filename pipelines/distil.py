"""Widen 300-W's training set with bystanders that the detector labels and with morphs. The other splits stay."""

from facespace.datasets.distilled import distil
from facespace.workspace.settings import stage

with stage() as (params, (faces, scenes, teacher, out)):
    distil(faces, scenes, teacher, out, params["seed"], **params["distil"])
