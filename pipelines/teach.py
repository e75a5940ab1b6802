"""Give WIDER's faces the detector's 68 points, where those agree with their five labels."""

from facespace.datasets.taught import teach
from facespace.workspace.settings import stage

with stage() as (params, (faces, teacher, out)):
    teach(faces, teacher, out, **params["teach"])
