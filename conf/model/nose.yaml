# @package _global_
# The nose tip in a grey 80x60 IMM photo: 3 convolutions and 2 linear layers.
defaults:
  - /dataset: imm
  - /recipe@_here_: ${recipe}/nose
  - _self_

samples: {size: [80, 60], framing: whole, only: [52]}
