# Scores and weights are those of a moving average.
ema:
  _target_: pytorch_lightning.callbacks.EMAWeightAveraging
  decay: 0.99
