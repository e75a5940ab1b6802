accelerator: auto  # a GPU when there is one
devices: 1         # processes on each node
nodes: 1
workers: 0         # data-loader processes; on a CPU they only compete with the training
threads: null      # torch threads in each process; null shares out the cores
