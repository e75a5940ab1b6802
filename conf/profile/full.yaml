# The real data sets.
name: full
synthetic: null
pretrained: true
epochs: {nose: 120, points58: 100, detector: 40, autoencoder: 250, finder: 24, accurate: 9, fast: 27, own: 70}
crop: {detector: 144, accurate: 152, fast: 128, finder: 192}
hard_faces: 50  # validation faces that are also scored in harder forms
morphs_per_face: 4
repeats: 3      # an epoch of `accurate` or `fast` holds each morph once, and each photographed face this often
