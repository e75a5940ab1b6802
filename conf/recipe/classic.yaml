# The textbook baseline. Each file in classic/ takes the place of its namesake in tuned/.
name: classic
accurate_from: null  # the classic detector is another network, so `accurate` starts afresh
