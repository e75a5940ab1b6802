# Synthetic faces and short trainings: nothing is downloaded.
name: demo
# The people in each set. One that is not listed is left out.
synthetic: {imm: 40, w300: 500, fei: 40, helen: 500, celeba: 130, orl: 12, names: 36, london: 16, canada: 8}
pretrained: false
epochs: {nose: 18, points58: 12, detector: 14, autoencoder: 40, finder: 10, accurate: 2, fast: 10, own: 70}  # no portrait
crop: {detector: 64, accurate: 64, fast: 64, finder: 96}
hard_faces: 4
morphs_per_face: 1
turns_per_face: 0.01
heads_per_person: 1
repeats: 1
