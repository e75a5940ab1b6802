# @package _global_
# A sweep's runs go one after another, in this process.
defaults:
  - override /hydra/launcher: basic
