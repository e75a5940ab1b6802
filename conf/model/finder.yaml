# @package _global_
# The small face finder.
defaults:
  - parts/base@_here_
  - /dataset: scenes
  - /augment: scenes
  - /loss: focal
  - /optimizer: muon
  - /scheduler: linear
  - _self_

epochs: ${profile.epochs.finder}
optimizer: {lr: 4.0e-3}
samples:
  _target_: facespace.training.mosaics.Mosaics
  size: ["${profile.crop.finder}", "${profile.crop.finder}"]
  background: 0.3
  any_angle: ${choose:${profile.synthetic},0,0.5}  # the demo's training is too short to learn that
network:
  _target_: facespace.training.finder.FinderNet
  int8: true
  backbone:
    _target_: facespace.training.backbones.Pyramid
    name: mobilenetv4_conv_small.e2400_r224_in1k
    pretrained: ${profile.pretrained}
    width: 48
    separable: true
