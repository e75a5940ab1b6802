# One training, for `facespace train`: the chosen model's settings sit at the top level.
defaults:
  - model: detector
  - shared  # after the models, so that Hydra knows the recipe when it reads them
  - _self_
  - launcher: basic
