# The real data sets.
name: full
synthetic: null
pretrained: true
epochs: {nose: 120, points58: 100, detector: 34, autoencoder: 250, finder: 24, accurate: 32, fast: 64, own: 70}
crop: {detector: 160, fast: 128, finder: 192}
hard_faces: 50  # validation faces that are also scored in harder forms
