geometry:
  _target_: facespace.training.augment.Reframe
  rotate: 0
  scale: 0
  shift: 0
  squeeze: 0
  wide: 0
  flip: false
appearance:
  _target_: facespace.training.augment.appearance
  colour: 0
  blur: 0
  occlude: 0
