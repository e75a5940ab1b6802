# For the finder's mosaics, which set their own scale and shift.
geometry: {rotate: 14}
appearance:
  _target_: facespace.training.augment.appearance
  colour: 0.4
  blur: 0.15
  occlude: 0.12  # it may hide a small face whole, and WIDER has real occluders
