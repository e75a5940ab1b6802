_target_: facespace.datasets.own.prepare_own
path: ${own_data}
scheme: null      # a scheme file or a built-in name; null picks the built-in one with as many points, if any
group: null       # a pattern; photos whose paths give the same match stay on one side of a split, e.g. '^\d+'
test: null        # a pattern that the test photos' paths contain; null means those under a folder named `test`
validation: 0.12  # the share of the other groups
