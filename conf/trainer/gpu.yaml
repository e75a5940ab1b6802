defaults: [default, _self_]

accelerator: gpu
workers: 8
