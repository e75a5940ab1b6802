_target_: facespace.training.losses.mean_squared
