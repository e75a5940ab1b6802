# The real data sets with short trainings: every stage in about half an hour on two cores.
name: quick
synthetic: null
pretrained: true
epochs: {nose: 40, points58: 30, detector: 6, autoencoder: 50, finder: 4, accurate: 2, fast: 4, portrait: 4, own: 70}
crop: {detector: 144, accurate: 176, fast: 120, portrait: 192, finder: 192}
hard_faces: 20
morphs_per_face: 1
turns_per_face: 1
heads_per_person: 6
repeats: 1
