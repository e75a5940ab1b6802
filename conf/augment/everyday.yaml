# `wild`, with a cloth mask on some faces. It comes first, so that it is lit and blurred with the rest.
defaults: [_self_, wild]

masks: {_target_: facespace.training.masks.Masks, p: 0.03}
