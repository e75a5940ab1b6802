# Add any Lightning callback as +callbacks.NAME._target_=..., or choose several: callbacks=[best,early_stopping].
{}
