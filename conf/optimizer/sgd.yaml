_target_: torch.optim.SGD
lr: 3.0e-3
weight_decay: 1.0e-4
momentum: 0.9
