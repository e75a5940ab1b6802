defaults:
  - /model/parts/textbook@_here_
  - /augment: textbook
  - _self_

network:
  backbone:
    _target_: facespace.training.backbones.ConvStack
    channels: 1
    widths: [16, 32, 32, 64, 64]
    kernels: [5, 3, 3, 3, 3]
    normalise: false
