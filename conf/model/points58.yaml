# @package _global_
# The 58 IMM points in a whole grey photo: 5 convolutions and 2 linear layers.
defaults:
  - /dataset: imm
  - /recipe@_here_: ${recipe}/points58
  - _self_

samples: {size: [224, 168], framing: whole}
