# Distributed data parallel. For several nodes, set `nodes` and start each one with torchrun.
defaults: [default, _self_]

devices: 2
