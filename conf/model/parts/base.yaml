# What every training starts from.
start_from: null  # an exported model, or `accurate` or `fast`
batch: 16
bf16: false
optimizer: {lr: 3.0e-3, weight_decay: 0.05, schedule: linear, muon_width: 0}
