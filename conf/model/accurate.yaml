# @package _global_
# The shipped default: the detector, trained further on the distilled set.
defaults:
  - parts/resnet18@_here_
  - /dataset: distilled
  - /augment: wild
  - _self_

start_from: models/detector
epochs: ${profile.epochs.accurate}
