_target_: facespace.training.finder.focal_and_region
