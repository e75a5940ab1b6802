# AdamW that leaves biases and normalisation scales undecayed.
_target_: facespace.training.optimizer.AdamW
lr: 3.0e-3
weight_decay: 0.05
muon_width: 0
