geometry: {rotate: 0, scale: 0, shift: 0, squeeze: 0, wide: 0, flip: false}
appearance: {colour: 0, blur: 0, occlude: 0}
