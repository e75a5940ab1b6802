# @package _global_
# A sweep's runs go to a SLURM cluster. Set MLFLOW_TRACKING_URI to a server that the nodes reach.
defaults:
  - override /hydra/launcher: submitit_slurm

hydra:
  launcher:
    partition: null
    timeout_min: 240
    cpus_per_task: 8
    mem_gb: 16
    gpus_per_node: null
