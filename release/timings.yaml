detector:
  mean_samples_per_second: 55.13802316556513
  train_minutes: 34.434797579983325
finder:
  mean_samples_per_second: 66.82754338514656
  train_minutes: 27.102597346150045
portrait:
  mean_samples_per_second: 33.30050216921314
  train_minutes: 23.87951977298335
