# For the classic recipe.
defaults: [none, _self_]

geometry: {rotate: 10, shift: 0.04, flip: true}
appearance: {colour: 0.2}
