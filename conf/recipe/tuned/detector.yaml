defaults:
  - /model/parts/resnet18@_here_
  - _self_

epochs: ${profile.epochs.detector}
