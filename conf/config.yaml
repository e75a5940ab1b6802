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

distil: {morphs_per_face: 1.0, smallest: 60, least_confidence: 0.8}

landmarks: {hard_faces: "${profile.hard_faces}"}

morph: {frames: 45, fps: 30}

smile: {held_out: 0.2}

eigenfaces: {components: 100, held_out: 0.1}

chernoff: {min_books: 20, min_drama_books: 10, sample: 24}

identify: {people: 30, features: [eye, ear, nose, chin, lip, cheek, hair, eyebrow], types: 5}

own_stages: ${listed:${own_data}}
conf_digest: ${conf_digest:}
