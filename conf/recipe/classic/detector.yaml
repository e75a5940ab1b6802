defaults:
  - /model/parts/textbook@_here_
  - /augment: textbook
  - _self_

epochs: 10
optimizer: {lr: 1.0e-4}
samples: {size: [224, 224], framing: box, margin: 1.2}
network:
  backbone: {_target_: facespace.training.backbones.ClassicResNet}
  head: {hidden: null}
