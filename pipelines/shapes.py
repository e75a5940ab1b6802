"""What the landmark autoencoder learned."""

from facespace.studies.autoencoder import study
from facespace.workspace.settings import stage

with stage() as (params, (model, trained, curves, prepared, out, metrics)):
    study(model, trained, curves, prepared, out, params["seed"]).save(metrics)
