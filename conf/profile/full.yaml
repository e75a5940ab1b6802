# The real data sets.
name: full
synthetic: null
pretrained: true
epochs: {nose: 120, points58: 100, detector: 40, autoencoder: 250, finder: 24, accurate: 6, fast: 17, portrait: 7, own: 70}
crop: {detector: 144, accurate: 176, fast: 120, portrait: 192, finder: 192}
hard_faces: 50  # validation faces that are also scored in harder forms
morphs_per_face: 8
turns_per_face: 3
heads_per_person: 45
repeats: 6      # an epoch of `accurate` or `fast` holds each morph once, and each photographed face this often
