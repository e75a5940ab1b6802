# The pipeline's settings. `facespace configure` and `dvc exp run` compose them into params.yaml.
defaults:
  - model@nose: nose
  - model@points58: points58
  - model@detector: detector
  - model@autoencoder: autoencoder
  - model@finder: finder
  - model@accurate: accurate
  - model@fast: fast
  - model@portrait: portrait
  - model@own: own
  - shared  # after the models, so that Hydra knows the recipe when it reads them
  - _self_

# A set is a module that defines DATASET. With `prepare`, it gets a cache to train on in data/prepared/NAME.
datasets:
  imm: {module: facespace.datasets.imm, prepare: {validation: 0.125, width: 320}}
  w300: {module: facespace.datasets.w300, prepare: {validation: 0.05, face: 176, context: 1.9}}
  helen: {module: facespace.datasets.helen, prepare: {validation: 0.1}}
  wider: {module: facespace.datasets.wider, prepare: {validation: 0.1, face: 144, context: 2.2}}
  london: {module: facespace.datasets.london, prepare: {validation: 0.15, face: 448, context: 1.5}}
  canada: {module: facespace.datasets.canada}
  wflw: {module: facespace.datasets.wflw}
  fei: {module: facespace.datasets.fei}
  celeba: {module: facespace.datasets.celeba}
  orl: {module: facespace.datasets.orl}
  names: {module: facespace.datasets.names}
  books: {module: facespace.datasets.books}
  yunet: {module: facespace.datasets.yunet}

# Which copy of a set to use: `whole`, `reduced`, or `auto`, which is the whole set unless FACESPACE_MIRROR holds only
# the reduced one. A set that is not listed takes `auto`.
variant: {w300: auto, celeba: auto, wider: auto, wflw: auto, london: auto, canada: auto}

scenes:
  validation: ${datasets.w300.prepare.validation}
  wider_validation: ${datasets.wider.prepare.validation}
  face: 112
  context: 3.4

distil: {morphs_per_face: "${profile.morphs_per_face}", patchwork: 0.3, smallest: 60, least_confidence: 0.8}

turn: {per_face: "${profile.turns_per_face}", degrees: [35, 80]}

teach: {smallest: 40, least_confidence: 0.75, within: 0.035}

heads:
  validation: ${datasets.london.prepare.validation}
  per_person: ${profile.heads_per_person}
  patchwork: 0.4
  backdrops: 0.65
  turns: 0.2

landmarks:
  hard_faces: ${profile.hard_faces}
  infants: >-  # test faces that look three or younger (model-labelled)
    299189676_1 305612849_1 2977452543_1 2978322154_2 2981942448_1 2990717111_1 3049194263_1 3050267766_1 3065355522_1
    3073619793_1 3077501407_1 3078332786_1 3081510905_1 3156458544_1 3173028919_2 3209573417_2 3220402975_1
    3243602421_1 3247810519_1 3251963224_1 image_0202

morph: {frames: 45, fps: 30}

smile: {held_out: 0.2}

perception: {held_out: 0.2}

eigenfaces: {components: 100, held_out: 0.1}

chernoff: {min_books: 20, min_drama_books: 10, sample: 24}

identify: {people: 30, features: [eye, ear, nose, chin, lip, cheek, hair, eyebrow], types: 5}

# The models that the studies find faces with. The demo's own know only drawings, so it uses the shipped ones.
studies:
  model: ${choose:${profile.synthetic},accurate,models/accurate/model.onnx}
  portrait: ${choose:${portrait.epochs},models/portrait/model.onnx,null}
  scout: ${choose:${profile.synthetic},fast,models/fast/model.onnx}
  finder: ${choose:${profile.synthetic},small,models/finder/model.onnx}

plan: ${plan:}  # the stages that these settings call for
conf_digest: ${conf_digest:}
