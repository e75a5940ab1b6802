# What the classic recipes share: MSE, plain Adam, one image a step, and coordinates from a linear layer.
defaults: [base, _self_]

epochs: 25
batch: 1
optimizer: {lr: 1.0e-3, weight_decay: 0.0, schedule: constant}
augment:
  geometry: {rotate: 10, scale: 0, shift: 0.04, squeeze: 0, wide: 0, flip: true}
  appearance: {colour: 0.2, blur: 0, occlude: 0}
samples:
  _target_: facespace.training.samples.Crops
network:
  _target_: facespace.training.networks.LandmarkNet
  head: {_target_: facespace.training.networks.LinearHead, _partial_: true, hidden: 256}
loss: {_target_: facespace.training.losses.mean_squared}
