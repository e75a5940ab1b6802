_target_: facespace.training.schedules.warm_up_and_fall
warm_up: 0.04  # the share of the steps
end: 0.0       # the last rate, as a share of optimizer.lr
