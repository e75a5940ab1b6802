# @package _global_
# Helen's 194 points through 16 dimensions.
defaults:
  - parts/base@_here_
  - /dataset: helen
  - /loss: shapes
  - /optimizer: adamw
  - /scheduler: linear
  - _self_

epochs: ${profile.epochs.autoencoder}
batch: 128
optimizer: {lr: 1.0e-4, weight_decay: 0.0}
samples: {_target_: facespace.training.autoencoder.Shapes}
network: {_target_: facespace.training.autoencoder.Autoencoder, latent: 16, spread: 0.25}
