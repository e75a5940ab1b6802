# The training ends with the weights of its best epoch.
best:
  _target_: pytorch_lightning.callbacks.ModelCheckpoint
  monitor: val_nme
