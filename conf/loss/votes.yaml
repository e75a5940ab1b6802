# For a VoteHead. `across` was chosen on 300-W's validation faces.
_target_: facespace.training.losses.votes
distance: 18
across: 1.5
sigma: 0.8
