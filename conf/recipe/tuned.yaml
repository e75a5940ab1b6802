# The default. The files in tuned/ hold each model's network, loss, schedule and augmentation.
name: tuned
accurate_from: weights/detector
