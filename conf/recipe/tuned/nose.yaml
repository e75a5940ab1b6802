defaults:
  - /model/parts/landmarks@_here_
  - /augment: studio
  - /optimizer: muon
  - _self_

epochs: ${profile.epochs.nose}
optimizer: {lr: 6.0e-3}
network:
  backbone:
    _target_: facespace.training.backbones.ConvStack
    channels: 1
    widths: [24, 48, 96]
    kernels: [5, 5, 5]
    normalise: true
  head: {hidden: 96}
