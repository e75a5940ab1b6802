# What every training starts from.
defaults:
  - /callbacks: none
  - _self_

start_from: null  # a training's folder, an exported model, an MLflow address, or `accurate` or `fast`
mix: {}           # further sets by name, each a `dataset` with its `share` of the samples
batch: 16
bf16: false
