# What the pipeline (config.yaml) and `facespace train` (train.yaml) have in common.
defaults:
  - _self_
  - profile: demo
  - recipe: tuned
  - trainer: default

seed: 0

# Your own landmarks: a folder, dlib XML, COCO JSON or CSV file. See dataset/own.yaml for the scheme and the split.
own_data: null

# A training's figure of one batch shows training photos, so an MLflow server gets it only if this is true.
upload_photos: false
