"""Score one trained landmark network on its test set, beside the mean shape."""

from facespace.studies.networks import add_training, study
from facespace.workspace.settings import stage

with stage() as (params, (model, timing, figures, raw, out, metrics, curve)):
    section = study(model, raw, params["datasets"][raw.name]["prepare"]["validation"], out, curve)
    add_training(section, figures, timing)
    section.save(metrics)
