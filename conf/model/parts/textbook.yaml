# What the classic recipes share: MSE, plain Adam, one image a step, and coordinates from a linear layer.
defaults:
  - base
  - /loss: mean_squared
  - /optimizer: adamw
  - /scheduler: constant
  - _self_

epochs: 25
batch: 1
optimizer: {lr: 1.0e-3, weight_decay: 0.0}
samples:
  _target_: facespace.training.samples.Crops
network:
  _target_: facespace.training.networks.LandmarkNet
  head: {_target_: facespace.training.heads.LinearHead, _partial_: true, hidden: 256}
