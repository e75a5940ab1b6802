# @package _global_
# The shipped small model.
defaults:
  - parts/landmarks@_here_
  - parts/hard_faces@_here_
  - /dataset: distilled
  - /augment: everyday
  - /optimizer: muon
  - _self_

epochs: ${profile.epochs.fast}
batch: 32
optimizer: {lr: 6.0e-3}
samples:
  size: ["${profile.crop.fast}", "${profile.crop.fast}"]
  framing: upright
  margin: 1.13
  background: 0.03
  repeats: ${profile.repeats}
network:
  int8: true
  backbone:
    _target_: facespace.training.backbones.Pyramid
    name: mobilenetv4_conv_small.e2400_r224_in1k
    pretrained: ${profile.pretrained}
    width: 64
    separable: true
    last_blocks: 4
