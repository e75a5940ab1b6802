# The real data sets with short trainings: every stage in about half an hour on two cores.
name: quick
synthetic: null
pretrained: true
epochs: {nose: 40, points58: 30, detector: 6, autoencoder: 50, finder: 5, accurate: 2, fast: 5, own: 70}
crop: {detector: 144, accurate: 176, fast: 120, finder: 192}
hard_faces: 20
morphs_per_face: 1
repeats: 1
