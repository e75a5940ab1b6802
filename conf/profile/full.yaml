# The real data sets.
name: full
synthetic: null
pretrained: true
epochs: {nose: 300, points58: 200, detector: 34, autoencoder: 250, finder: 30, accurate: 60, fast: 60, own: 70}
crop: {detector: 160, fast: 128, finder: 192}
