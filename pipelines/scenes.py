"""Cache 300-W's and WIDER's training photos whole, with the region of every face."""

from facespace.datasets.scenes import prepare_scenes
from facespace.workspace.settings import stage

with stage() as (params, (w300, weights, wider, out)):
    prepare_scenes(w300, weights, wider, out, **params["scenes"])
