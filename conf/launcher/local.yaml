# @package _global_
# A sweep's runs all start at once on this machine, through submitit's local executor.
defaults:
  - override /hydra/launcher: submitit_local

hydra:
  launcher: {timeout_min: 1440}
