# Any other argument of Lightning's Trainer can be added, as in +trainer.gradient_clip_val=1.
accelerator: auto  # a GPU when there is one
devices: 1         # processes on each node
nodes: 1
workers: null      # data-loader processes; null is none on a CPU and up to 8 for each GPU
threads: null      # torch threads in each process; null shares out the cores
