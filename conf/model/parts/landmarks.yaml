# What every landmark network starts from.
defaults:
  - base
  - /loss: votes
  - /scheduler: linear
  - _self_

samples:
  _target_: facespace.training.samples.Crops
network:
  _target_: facespace.training.networks.LandmarkNet
  head: {_target_: facespace.training.heads.VoteHead, _partial_: true, hidden: null}
