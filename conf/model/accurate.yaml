# @package _global_
# The shipped default: the detector, trained further on the distilled set.
defaults:
  - parts/resnet18@_here_
  - parts/hard_faces@_here_
  - /dataset: distilled
  - /augment: everyday
  - /optimizer: muon
  - _self_

start_from: ${recipe.accurate_from}
batch: 32
optimizer: {lr: 1.2e-3, weight_decay: 0.1}
epochs: ${profile.epochs.accurate}
samples:
  size: ["${profile.crop.accurate}", "${profile.crop.accurate}"]
  margin: 1.15
  repeats: ${profile.repeats}
network: {int8: true}
augment: {appearance: {sigma: 7}}  # with less, it takes a face that is out of focus for background
