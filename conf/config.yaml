# The pipeline's settings. `facespace configure` and `dvc exp run` compose them into params.yaml.
defaults:
  - model@nose: nose
  - model@points58: points58
  - model@detector: detector
  - model@autoencoder: autoencoder
  - model@finder: finder
  - model@accurate: accurate
  - model@fast: fast
  - model@own: own
  - shared  # after the models, so that Hydra knows the recipe when it reads them
  - _self_

# Each set's variant: `whole`, `reduced` (300-W and CelebA only), or `auto`, which is the whole set unless
# FACESPACE_MIRROR holds only the reduced one.
variant: {imm: auto, w300: auto, fei: auto, helen: auto, celeba: auto, orl: auto, names: auto, books: auto, yunet: auto}

prepare:
  imm: {validation: 0.125, width: 320}
  w300: {validation: 0.05, face: 176, context: 1.9}
  scenes: {validation: "${..w300.validation}", face: 112, context: 3.4}
  helen: {validation: 0.1}

distil: {morphs_per_face: "${profile.morphs_per_face}", patchwork: 0.3, smallest: 60, least_confidence: 0.8}

landmarks:
  hard_faces: ${profile.hard_faces}
  infants: >-  # test faces that look three or younger (model-labelled)
    299189676_1 305612849_1 2977452543_1 2978322154_2 2981942448_1 2990717111_1 3049194263_1 3050267766_1 3065355522_1
    3073619793_1 3077501407_1 3078332786_1 3081510905_1 3156458544_1 3173028919_2 3209573417_2 3220402975_1
    3243602421_1 3247810519_1 3251963224_1 image_0202

morph: {frames: 45, fps: 30}

smile: {held_out: 0.2}

eigenfaces: {components: 100, held_out: 0.1}

chernoff: {min_books: 20, min_drama_books: 10, sample: 24}

identify: {people: 30, features: [eye, ear, nose, chin, lip, cheek, hair, eyebrow], types: 5}

own_stages: ${listed:${own_data}}
conf_digest: ${conf_digest:}
