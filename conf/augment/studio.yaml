# For whole, evenly posed pictures.
geometry:
  _target_: facespace.training.augment.Reframe
  rotate: 12
  scale: 0.15
  shift: 0.1
  squeeze: 0.04
  wide: 0
  flip: true
appearance:
  _target_: facespace.training.augment.appearance
  colour: 0.4
  blur: 0
  occlude: 0
