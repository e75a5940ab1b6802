defaults: [linear, _self_]

warm_up: 0.0
end: 1.0
