_target_: torch.optim.lr_scheduler.ReduceLROnPlateau
monitor: val_nme
factor: 0.3
patience: 5
