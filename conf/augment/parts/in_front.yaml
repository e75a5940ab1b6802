masks: {_target_: facespace.training.masks.Masks, p: 0.03}
obstacles: {_target_: facespace.training.obstacles.Obstacles, p: 0.17}
