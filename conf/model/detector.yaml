# @package _global_
# ResNet18 for the 68 points of 300-W, on crops around the face.
defaults:
  - /dataset: w300
  - /recipe@_here_: ${recipe}/detector
