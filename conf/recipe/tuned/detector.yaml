defaults:
  - /model/parts/resnet18@_here_
  - /augment: wild
  - /optimizer: adamw
  - _self_

epochs: ${profile.epochs.detector}
batch: 32
optimizer: {lr: 1.5e-3}
