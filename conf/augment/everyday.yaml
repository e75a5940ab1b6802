# `wild`, with cloth masks, hands, held things and hair. They come first, so that they are lit and blurred with the rest.
defaults: [parts/in_front@_here_, wild, _self_]

appearance: {occlude: 0.22}  # fewer plain blots than `wild` has, so that about as many faces are left clear
