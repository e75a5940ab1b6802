# For crops of everyday photos. Most samples are framed about as well as a second pass frames them; the `wide` share
# is framed as badly as a first pass may be.
geometry:
  _target_: facespace.training.augment.Reframe
  rotate: 13
  scale: 0.11
  shift: 0.05
  squeeze: 0.05
  wide: 0.2
  flip: true
appearance:
  _target_: facespace.training.augment.appearance
  colour: 0.4
  blur: 0.2
  occlude: 0.35
glasses: 0.05
