# The textbook baseline. Each file in classic/ takes the place of its namesake in tuned/.
name: classic
