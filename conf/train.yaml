# One training, for `facespace train`: the chosen model's settings sit at the top level.
defaults:
  - model: detector
  - shared  # after the models, so that Hydra knows the recipe when it reads them
  - _self_

hydra:
  run: {dir: "runs/${now:%Y%m%d-%H%M%S}-${oc.env:FACESPACE_SWEEP,run}"}
  sweep: {dir: "${hydra.run.dir}"}
