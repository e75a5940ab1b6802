defaults:
  - /model/parts/textbook@_here_
  - /augment: none
  - _self_

network:
  backbone:
    _target_: facespace.training.backbones.ConvStack
    channels: 1
    widths: [12, 24, 32]
    kernels: [5, 3, 3]
    normalise: false
