"""Draw a training's curves, one of its batches and its first filters."""

from facespace.workspace.settings import stage

with stage() as (params, (trained, out)):
    from facespace.experiments.figures import draw_training

    draw_training(trained, out, params["upload_photos"])
