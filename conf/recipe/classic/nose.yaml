defaults:
  - /model/parts/textbook@_here_
  - _self_

augment: {geometry: {rotate: 0, shift: 0, flip: false}, appearance: {colour: 0}}
network:
  backbone:
    _target_: facespace.training.backbones.ConvStack
    channels: 1
    widths: [12, 24, 32]
    kernels: [5, 3, 3]
    normalise: false
