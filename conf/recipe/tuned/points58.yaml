defaults:
  - /model/parts/landmarks@_here_
  - /augment: studio
  - /optimizer: muon
  - _self_

epochs: ${profile.epochs.points58}
optimizer: {lr: 6.0e-3}
network:
  backbone:
    _target_: facespace.training.backbones.ConvStack
    channels: 1
    widths: [16, 32, 64, 96, 128]
    kernels: [3, 3, 3, 3, 3]
    normalise: true
  head: {hidden: 256}
