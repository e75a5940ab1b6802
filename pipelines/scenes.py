"""Cache 300-W's training photos whole, with YuNet's regions for the faces that nobody labelled."""

from facespace.datasets.scenes import prepare_scenes
from facespace.workspace.settings import stage

with stage() as (params, (raw, weights, out)):
    prepare_scenes(raw, weights, out, **params["scenes"])
