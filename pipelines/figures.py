"""Draw a training's curves, one of its batches and its first filters."""

from facespace.experiments.figures import draw_training
from facespace.workspace.settings import stage

with stage() as (params, (trained, out)):
    draw_training(trained, out, params["upload_photos"])
