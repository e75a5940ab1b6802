# @package _global_
# Your own landmarks (`own_data`), fine-tuned from the shipped `accurate` model.
defaults:
  - parts/resnet18@_here_
  - /dataset: own
  - /augment: wild
  - /optimizer: muon
  - _self_

start_from: accurate
epochs: ${profile.epochs.own}
samples: {size: [152, 152], margin: 1.15, background: 0}
network: {int8: true, backbone: {pretrained: false}}
