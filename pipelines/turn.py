"""Turn 300-W's faces toward profile."""

from facespace.datasets.turned import turn_faces
from facespace.workspace.settings import stage

with stage() as (params, (faces, out)):
    turn_faces(faces, out, params["seed"], **params["turn"])
