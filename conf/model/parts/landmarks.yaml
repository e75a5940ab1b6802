# What every landmark network starts from.
defaults: [base, _self_]

samples:
  _target_: facespace.training.samples.Crops
network:
  _target_: facespace.training.networks.LandmarkNet
  head: {_target_: facespace.training.networks.VoteHead, _partial_: true, hidden: null}
loss: {_target_: facespace.training.losses.votes, distance: 18, across: 1.5, sigma: 0.8}
