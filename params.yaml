nose:
  dataset:
    cache: data/prepared/imm
  callbacks: {}
  start_from: null
  mix: {}
  batch: 16
  bf16: false
  loss:
    _target_: facespace.training.losses.votes
    distance: 18
    across: 1.5
    sigma: 0.8
  scheduler:
    _target_: facespace.training.schedules.warm_up_and_fall
    warm_up: 0.04
    end: 0.0
  samples:
    _target_: facespace.training.samples.Crops
    size:
    - 80
    - 60
    framing: whole
    only:
    - 52
  network:
    _target_: facespace.training.networks.LandmarkNet
    head:
      _target_: facespace.training.heads.VoteHead
      _partial_: true
      hidden: 96
    backbone:
      _target_: facespace.training.backbones.ConvStack
      channels: 1
      widths:
      - 24
      - 48
      - 96
      kernels:
      - 5
      - 5
      - 5
      normalise: true
  augment:
    geometry:
      _target_: facespace.training.augment.Reframe
      rotate: 12
      scale: 0.15
      shift: 0.1
      squeeze: 0.04
      wide: 0
      flip: true
    appearance:
      _target_: facespace.training.augment.appearance
      colour: 0.4
      blur: 0
      occlude: 0
  optimizer:
    _target_: facespace.training.optimizer.AdamW
    lr: 0.006
    weight_decay: 0.05
    muon_width: 256
  epochs: 18
points58:
  dataset:
    cache: data/prepared/imm
  callbacks: {}
  start_from: null
  mix: {}
  batch: 16
  bf16: false
  loss:
    _target_: facespace.training.losses.votes
    distance: 18
    across: 1.5
    sigma: 0.8
  scheduler:
    _target_: facespace.training.schedules.warm_up_and_fall
    warm_up: 0.04
    end: 0.0
  samples:
    _target_: facespace.training.samples.Crops
    size:
    - 224
    - 168
    framing: whole
  network:
    _target_: facespace.training.networks.LandmarkNet
    head:
      _target_: facespace.training.heads.VoteHead
      _partial_: true
      hidden: 256
    backbone:
      _target_: facespace.training.backbones.ConvStack
      channels: 1
      widths:
      - 16
      - 32
      - 64
      - 96
      - 128
      kernels:
      - 3
      - 3
      - 3
      - 3
      - 3
      normalise: true
  augment:
    geometry:
      _target_: facespace.training.augment.Reframe
      rotate: 12
      scale: 0.15
      shift: 0.1
      squeeze: 0.04
      wide: 0
      flip: true
    appearance:
      _target_: facespace.training.augment.appearance
      colour: 0.4
      blur: 0
      occlude: 0
  optimizer:
    _target_: facespace.training.optimizer.AdamW
    lr: 0.006
    weight_decay: 0.05
    muon_width: 256
  epochs: 12
detector:
  dataset:
    cache: data/prepared/w300
  callbacks: {}
  start_from: null
  mix: {}
  batch: 32
  bf16: true
  loss:
    _target_: facespace.training.losses.votes
    distance: 18
    across: 1.5
    sigma: 0.8
  scheduler:
    _target_: facespace.training.schedules.warm_up_and_fall
    warm_up: 0.04
    end: 0.0
  samples:
    _target_: facespace.training.samples.Crops
    size:
    - 64
    - 64
    framing: upright
    margin: 1.2
    background: 0.02
  network:
    _target_: facespace.training.networks.LandmarkNet
    head:
      _target_: facespace.training.heads.VoteHead
      _partial_: true
      hidden: null
    backbone:
      _target_: facespace.training.backbones.Pyramid
      name: resnet18.tv_in1k
      pretrained: false
      width: 96
      separable: false
      freeze_stem: true
  optimizer:
    lr: 0.0015
    _target_: facespace.training.optimizer.AdamW
    weight_decay: 0.05
    muon_width: 0
  augment:
    geometry:
      _target_: facespace.training.augment.Reframe
      rotate: 13
      scale: 0.11
      shift: 0.05
      squeeze: 0.05
      wide: 0.2
      flip: true
    appearance:
      _target_: facespace.training.augment.appearance
      colour: 0.4
      blur: 0.2
      occlude: 0.35
    glasses: 0.05
  epochs: 14
autoencoder:
  callbacks: {}
  start_from: null
  mix: {}
  batch: 128
  bf16: false
  dataset:
    cache: data/prepared/helen
  loss:
    _target_: facespace.training.autoencoder.mean_squared
  optimizer:
    _target_: facespace.training.optimizer.AdamW
    lr: 0.0001
    weight_decay: 0.0
    muon_width: 0
  scheduler:
    _target_: facespace.training.schedules.warm_up_and_fall
    warm_up: 0.04
    end: 0.0
  epochs: 40
  samples:
    _target_: facespace.training.autoencoder.Shapes
  network:
    _target_: facespace.training.autoencoder.Autoencoder
    latent: 16
    spread: 0.25
finder:
  callbacks: {}
  start_from: null
  mix: {}
  batch: 16
  bf16: false
  dataset:
    cache: data/prepared/scenes
  augment:
    geometry:
      rotate: 14
    appearance:
      _target_: facespace.training.augment.appearance
      colour: 0.4
      blur: 0.15
      occlude: 0.12
  loss:
    _target_: facespace.training.finder.focal_and_region
  optimizer:
    _target_: facespace.training.optimizer.AdamW
    lr: 0.004
    weight_decay: 0.05
    muon_width: 256
  scheduler:
    _target_: facespace.training.schedules.warm_up_and_fall
    warm_up: 0.04
    end: 0.0
  epochs: 10
  samples:
    _target_: facespace.training.mosaics.Mosaics
    size:
    - 96
    - 96
    background: 0.3
    any_angle: 0
  network:
    _target_: facespace.training.finder.FinderNet
    int8: true
    backbone:
      _target_: facespace.training.backbones.Pyramid
      name: mobilenetv4_conv_small.e2400_r224_in1k
      pretrained: false
      width: 48
      separable: true
accurate:
  callbacks: {}
  start_from: weights/detector
  mix:
    turned:
      cache: data/prepared/turned
      share: 0
    taught:
      cache: data/prepared/taught
      share: 0
      optional: true
    wider:
      cache: data/prepared/wider
      share: 0
      optional: true
  batch: 32
  bf16: true
  loss:
    _target_: facespace.training.losses.votes
    distance: 18
    across: 1.5
    sigma: 0.8
  scheduler:
    _target_: facespace.training.schedules.warm_up_and_fall
    warm_up: 0.04
    end: 0.0
  samples:
    _target_: facespace.training.samples.Crops
    size:
    - 64
    - 64
    framing: upright
    margin: 1.15
    background: 0.02
    overturned: 0
    repeats: 1
  network:
    _target_: facespace.training.networks.LandmarkNet
    head:
      _target_: facespace.training.heads.VoteHead
      _partial_: true
      hidden: null
    backbone:
      _target_: facespace.training.backbones.Pyramid
      name: resnet18.tv_in1k
      pretrained: false
      width: 96
      separable: false
      freeze_stem: true
    int8: true
  optimizer:
    lr: 0.0012
    _target_: facespace.training.optimizer.AdamW
    weight_decay: 0.1
    muon_width: 256
  dataset:
    cache: data/prepared/distilled
  augment:
    masks:
      _target_: facespace.training.masks.Masks
      p: 0.03
    obstacles:
      _target_: facespace.training.obstacles.Obstacles
      p: 0.17
    geometry:
      _target_: facespace.training.augment.Reframe
      rotate: 13
      scale: 0.11
      shift: 0.05
      squeeze: 0.05
      wide: 0.2
      flip: true
    appearance:
      _target_: facespace.training.augment.appearance
      colour: 0.4
      blur: 0.2
      occlude: 0.22
      sigma: 7
    glasses: 0.05
  epochs: 2
fast:
  callbacks: {}
  start_from: null
  mix:
    turned:
      cache: data/prepared/turned
      share: 0
    taught:
      cache: data/prepared/taught
      share: 0
      optional: true
    wider:
      cache: data/prepared/wider
      share: 0
      optional: true
  batch: 32
  bf16: false
  loss:
    _target_: facespace.training.losses.votes
    distance: 18
    across: 1.5
    sigma: 0.8
  scheduler:
    _target_: facespace.training.schedules.warm_up_and_fall
    warm_up: 0.04
    end: 0.0
  samples:
    _target_: facespace.training.samples.Crops
    overturned: 0
    size:
    - 64
    - 64
    framing: upright
    margin: 1.13
    background: 0.03
    repeats: 1
  network:
    _target_: facespace.training.networks.LandmarkNet
    head:
      _target_: facespace.training.heads.VoteHead
      _partial_: true
      hidden: null
    int8: true
    backbone:
      _target_: facespace.training.backbones.Pyramid
      name: mobilenetv4_conv_small.e2400_r224_in1k
      pretrained: false
      width: 64
      separable: true
      last_blocks: 4
  dataset:
    cache: data/prepared/distilled
  augment:
    masks:
      _target_: facespace.training.masks.Masks
      p: 0.03
    obstacles:
      _target_: facespace.training.obstacles.Obstacles
      p: 0.17
    geometry:
      _target_: facespace.training.augment.Reframe
      rotate: 13
      scale: 0.11
      shift: 0.05
      squeeze: 0.05
      wide: 0.2
      flip: true
    appearance:
      _target_: facespace.training.augment.appearance
      colour: 0.4
      blur: 0.2
      occlude: 0.22
    glasses: 0.05
  optimizer:
    _target_: facespace.training.optimizer.AdamW
    lr: 0.006
    weight_decay: 0.05
    muon_width: 256
  epochs: 10
portrait:
  callbacks: {}
  start_from: weights/detector
  mix:
    transferred:
      cache: data/prepared/transferred
      share: 0.35
  batch: 16
  bf16: true
  loss:
    _target_: facespace.training.losses.votes
    distance: 18
    across: 1.5
    sigma: 0.8
  scheduler:
    _target_: facespace.training.schedules.warm_up_and_fall
    warm_up: 0.04
    end: 0.0
  samples:
    _target_: facespace.training.samples.Crops
    size:
    - 192
    - 192
    framing: upright
    margin: 1.2
    background: 0.02
    repeats: 1
  network:
    _target_: facespace.training.networks.LandmarkNet
    head:
      _target_: facespace.training.heads.VoteHead
      _partial_: true
      hidden: null
    backbone:
      _target_: facespace.training.backbones.Pyramid
      name: resnet18.tv_in1k
      pretrained: false
      width: 96
      separable: false
      freeze_stem: true
    int8: true
  optimizer:
    lr: 0.0008
    _target_: facespace.training.optimizer.AdamW
    weight_decay: 0.1
    muon_width: 256
  dataset:
    cache: data/prepared/heads
  augment:
    geometry:
      _target_: facespace.training.augment.Reframe
      rotate: 9
      scale: 0.09
      shift: 0.04
      squeeze: 0.05
      wide: 0.15
      flip: true
    appearance:
      _target_: facespace.training.augment.appearance
      colour: 0.4
      blur: 0.15
      occlude: 0.2
    glasses: 0.02
  epochs: null
own:
  callbacks: {}
  start_from: accurate
  mix: {}
  batch: 16
  bf16: true
  loss:
    _target_: facespace.training.losses.votes
    distance: 18
    across: 1.5
    sigma: 0.8
  scheduler:
    _target_: facespace.training.schedules.warm_up_and_fall
    warm_up: 0.04
    end: 0.0
  samples:
    _target_: facespace.training.samples.Crops
    size:
    - 152
    - 152
    framing: upright
    margin: 1.15
    background: 0
  network:
    _target_: facespace.training.networks.LandmarkNet
    head:
      _target_: facespace.training.heads.VoteHead
      _partial_: true
      hidden: null
    backbone:
      _target_: facespace.training.backbones.Pyramid
      name: resnet18.tv_in1k
      pretrained: false
      width: 96
      separable: false
      freeze_stem: true
    int8: true
  optimizer:
    lr: 0.003
    _target_: facespace.training.optimizer.AdamW
    weight_decay: 0.05
    muon_width: 256
  dataset:
    _target_: facespace.datasets.own.prepare_own
    path: null
    scheme: null
    group: null
    test: null
    validation: 0.12
  augment:
    geometry:
      _target_: facespace.training.augment.Reframe
      rotate: 13
      scale: 0.11
      shift: 0.05
      squeeze: 0.05
      wide: 0.2
      flip: true
    appearance:
      _target_: facespace.training.augment.appearance
      colour: 0.4
      blur: 0.2
      occlude: 0.35
    glasses: 0.05
  epochs: 70
seed: 0
own_data: null
upload_photos: false
profile:
  name: demo
  synthetic:
    imm: 40
    w300: 500
    fei: 40
    helen: 500
    celeba: 130
    orl: 12
    names: 36
    london: 16
    canada: 8
  pretrained: false
  epochs:
    nose: 18
    points58: 12
    detector: 14
    autoencoder: 40
    finder: 10
    accurate: 2
    fast: 10
    own: 70
  crop:
    detector: 64
    accurate: 64
    fast: 64
    finder: 96
  hard_faces: 4
  morphs_per_face: 1
  turns_per_face: 0.01
  heads_per_person: 1
  repeats: 1
recipe:
  name: tuned
  accurate_from: weights/detector
trainer:
  accelerator: auto
  devices: 1
  nodes: 1
  workers: null
  threads: null
datasets:
  imm:
    module: facespace.datasets.imm
    prepare:
      validation: 0.125
      width: 320
  w300:
    module: facespace.datasets.w300
    prepare:
      validation: 0.05
      face: 176
      context: 1.9
  helen:
    module: facespace.datasets.helen
    prepare:
      validation: 0.1
  wider:
    module: facespace.datasets.wider
    prepare:
      validation: 0.1
      face: 144
      context: 2.2
  london:
    module: facespace.datasets.london
    prepare:
      validation: 0.15
      face: 448
      context: 1.5
  canada:
    module: facespace.datasets.canada
  wflw:
    module: facespace.datasets.wflw
  fei:
    module: facespace.datasets.fei
  celeba:
    module: facespace.datasets.celeba
  orl:
    module: facespace.datasets.orl
  names:
    module: facespace.datasets.names
  books:
    module: facespace.datasets.books
  yunet:
    module: facespace.datasets.yunet
variant:
  w300: auto
  celeba: auto
  wider: auto
  wflw: auto
  london: auto
  canada: auto
scenes:
  validation: 0.05
  wider_validation: 0.1
  face: 112
  context: 3.4
distil:
  morphs_per_face: 1
  patchwork: 0.3
  smallest: 60
  least_confidence: 0.8
turn:
  per_face: 0.01
  degrees:
  - 35
  - 80
teach:
  smallest: 40
  least_confidence: 0.75
  within: 0.035
heads:
  validation: 0.15
  per_person: 1
  patchwork: 0.4
  backdrops: 0.65
  turns: 0.2
landmarks:
  hard_faces: 4
  infants: 299189676_1 305612849_1 2977452543_1 2978322154_2 2981942448_1 2990717111_1
    3049194263_1 3050267766_1 3065355522_1 3073619793_1 3077501407_1 3078332786_1
    3081510905_1 3156458544_1 3173028919_2 3209573417_2 3220402975_1 3243602421_1
    3247810519_1 3251963224_1 image_0202
morph:
  frames: 45
  fps: 30
smile:
  held_out: 0.2
perception:
  held_out: 0.2
eigenfaces:
  components: 100
  held_out: 0.1
chernoff:
  min_books: 20
  min_drama_books: 10
  sample: 24
identify:
  people: 30
  features:
  - eye
  - ear
  - nose
  - chin
  - lip
  - cheek
  - hair
  - eyebrow
  types: 5
studies:
  model: accurate
  portrait: null
  scout: fast
  finder: small
plan:
  prepared:
  - imm
  - w300
  - helen
  - wider
  - london
  mixes: {}
  heads: []
  trainings:
    nose:
      data: data/prepared/imm
      mixed: .code/model/nose
      start: .code/model/nose
      model: models/nose/model.onnx
    points58:
      data: data/prepared/imm
      mixed: .code/model/points58
      start: .code/model/points58
      model: models/points58/model.onnx
    detector:
      data: data/prepared/w300
      mixed: .code/model/detector
      start: .code/model/detector
      model: models/detector/model.onnx
    autoencoder:
      data: data/prepared/helen
      mixed: .code/model/autoencoder
      start: .code/model/autoencoder
      model: models/autoencoder/model.npz
    finder:
      data: data/prepared/scenes
      mixed: .code/model/finder
      start: .code/model/finder
      model: models/finder/model.onnx
    accurate:
      data: data/prepared/distilled
      mixed: .code/model/accurate
      start: weights/detector/weights.safetensors
      model: models/accurate/model.onnx
    fast:
      data: data/prepared/distilled
      mixed: .code/model/fast
      start: .code/model/fast
      model: models/fast/model.onnx
  exports:
    nose:
      data: data/prepared/imm
      mixed: .code/model/nose
      start: .code/model/nose
      model: models/nose/model.onnx
    points58:
      data: data/prepared/imm
      mixed: .code/model/points58
      start: .code/model/points58
      model: models/points58/model.onnx
    detector:
      data: data/prepared/w300
      mixed: .code/model/detector
      start: .code/model/detector
      model: models/detector/model.onnx
    autoencoder:
      data: data/prepared/helen
      mixed: .code/model/autoencoder
      start: .code/model/autoencoder
      model: models/autoencoder/model.npz
    finder:
      data: data/prepared/scenes
      mixed: .code/model/finder
      start: .code/model/finder
      model: models/finder/model.onnx
    accurate:
      data: data/prepared/distilled
      mixed: .code/model/accurate
      start: weights/detector/weights.safetensors
      model: models/accurate/model.onnx
    fast:
      data: data/prepared/distilled
      mixed: .code/model/fast
      start: .code/model/fast
      model: models/fast/model.onnx
  own: {}
  studies:
    model: .code/shipped
    portrait: .code/shipped
    scout: .code/shipped
    finder: .code/shipped
conf_digest: conf-39bbd10db30bb58881a4
