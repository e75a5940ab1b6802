# The network of `detector` and `accurate`.
defaults: [landmarks, _self_]

bf16: true
optimizer: {lr: 1.0e-3}
samples:
  size: ["${profile.crop.detector}", "${profile.crop.detector}"]
  framing: upright
  margin: 1.2
  background: 0.02
network:
  backbone:
    _target_: facespace.training.backbones.Pyramid
    name: resnet18.tv_in1k
    pretrained: ${profile.pretrained}
    width: 96
    separable: false
    freeze_stem: true
