# The least that runs every stage, for tests.
name: tiny
synthetic: {imm: 36, w300: 30, fei: 12, helen: 60, celeba: 24, orl: 5, names: 36, london: 8, canada: 4}
pretrained: false
epochs: {nose: 2, points58: 1, detector: 1, autoencoder: 2, finder: 1, accurate: 1, fast: 1, portrait: 1, own: 1}
crop: {detector: 64, accurate: 64, fast: 64, portrait: 64, finder: 64}
hard_faces: 1
morphs_per_face: 1
turns_per_face: 0.5
heads_per_person: 2
repeats: 1
