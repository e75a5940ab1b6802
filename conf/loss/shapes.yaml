_target_: facespace.training.autoencoder.mean_squared
