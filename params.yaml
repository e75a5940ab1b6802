nose:
  dataset:
    cache: data/prepared/imm
  augment:
    geometry:
      rotate: 12
      scale: 0.15
      shift: 0.1
      squeeze: 0.04
      wide: 0
      flip: true
    appearance:
      colour: 0.4
      blur: 0
      occlude: 0
  start_from: null
  batch: 16
  bf16: false
  optimizer:
    lr: 0.006
    weight_decay: 0.05
    schedule: linear
    muon_width: 256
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
      _target_: facespace.training.networks.VoteHead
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
  loss:
    _target_: facespace.training.losses.votes
    distance: 18
    across: 1.5
    sigma: 0.8
  epochs: 30
points58:
  dataset:
    cache: data/prepared/imm
  augment:
    geometry:
      rotate: 12
      scale: 0.15
      shift: 0.1
      squeeze: 0.04
      wide: 0
      flip: true
    appearance:
      colour: 0.4
      blur: 0
      occlude: 0
  start_from: null
  batch: 16
  bf16: false
  optimizer:
    lr: 0.006
    weight_decay: 0.05
    schedule: linear
    muon_width: 256
  samples:
    _target_: facespace.training.samples.Crops
    size:
    - 224
    - 168
    framing: whole
  network:
    _target_: facespace.training.networks.LandmarkNet
    head:
      _target_: facespace.training.networks.VoteHead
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
  loss:
    _target_: facespace.training.losses.votes
    distance: 18
    across: 1.5
    sigma: 0.8
  epochs: 20
detector:
  dataset:
    cache: data/prepared/w300
  augment:
    geometry:
      rotate: 13
      scale: 0.11
      shift: 0.05
      squeeze: 0.05
      wide: 0.2
      flip: true
    appearance:
      colour: 0.4
      blur: 0.2
      occlude: 0.35
    glasses: 0.05
  start_from: null
  batch: 32
  bf16: true
  optimizer:
    lr: 0.0015
    weight_decay: 0.05
    schedule: linear
    muon_width: 0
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
      _target_: facespace.training.networks.VoteHead
      _partial_: true
      hidden: null
    backbone:
      _target_: facespace.training.backbones.Pyramid
      name: resnet18.tv_in1k
      pretrained: false
      width: 96
      separable: false
  loss:
    _target_: facespace.training.losses.votes
    distance: 18
    across: 1.5
    sigma: 0.8
  epochs: 24
autoencoder:
  start_from: null
  batch: 128
  bf16: false
  optimizer:
    lr: 0.0001
    weight_decay: 0.0
    schedule: linear
    muon_width: 0
  dataset:
    cache: data/prepared/helen
  epochs: 40
  samples:
    _target_: facespace.training.autoencoder.Shapes
  network:
    _target_: facespace.training.autoencoder.Autoencoder
    latent: 16
    spread: 0.25
  loss:
    _target_: facespace.training.autoencoder.mean_squared
finder:
  start_from: null
  batch: 16
  bf16: false
  optimizer:
    lr: 0.004
    weight_decay: 0.05
    schedule: linear
    muon_width: 256
  dataset:
    cache: data/prepared/scenes
  augment:
    geometry:
      rotate: 14
    appearance:
      colour: 0.4
      blur: 0.15
      occlude: 0.3
  epochs: 8
  samples:
    _target_: facespace.training.finder.Mosaics
    size:
    - 96
    - 96
    background: 0.3
  network:
    _target_: facespace.training.finder.FinderNet
    int8: true
    backbone:
      _target_: facespace.training.backbones.Pyramid
      name: mobilenetv4_conv_small.e2400_r224_in1k
      pretrained: false
      width: 48
      separable: true
  loss:
    _target_: facespace.training.finder.focal_and_region
accurate:
  start_from: models/detector
  batch: 32
  bf16: true
  optimizer:
    lr: 0.0012
    weight_decay: 0.1
    schedule: linear
    muon_width: 256
  samples:
    _target_: facespace.training.samples.Crops
    size:
    - 64
    - 64
    framing: upright
    margin: 1.15
    background: 0.02
    repeats: 1
  network:
    _target_: facespace.training.networks.LandmarkNet
    head:
      _target_: facespace.training.networks.VoteHead
      _partial_: true
      hidden: null
    backbone:
      _target_: facespace.training.backbones.Pyramid
      name: resnet18.tv_in1k
      pretrained: false
      width: 96
      separable: false
    int8: true
  loss:
    _target_: facespace.training.losses.votes
    distance: 18
    across: 1.5
    sigma: 0.8
  dataset:
    cache: data/prepared/distilled
  augment:
    geometry:
      rotate: 13
      scale: 0.11
      shift: 0.05
      squeeze: 0.05
      wide: 0.2
      flip: true
    appearance:
      colour: 0.4
      blur: 0.2
      occlude: 0.35
      sigma: 7
    glasses: 0.05
  epochs: 3
fast:
  start_from: null
  batch: 32
  bf16: false
  optimizer:
    lr: 0.006
    weight_decay: 0.05
    schedule: linear
    muon_width: 256
  samples:
    _target_: facespace.training.samples.Crops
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
      _target_: facespace.training.networks.VoteHead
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
  loss:
    _target_: facespace.training.losses.votes
    distance: 18
    across: 1.5
    sigma: 0.8
  dataset:
    cache: data/prepared/distilled
  augment:
    geometry:
      rotate: 13
      scale: 0.11
      shift: 0.05
      squeeze: 0.05
      wide: 0.2
      flip: true
    appearance:
      colour: 0.4
      blur: 0.2
      occlude: 0.35
    glasses: 0.05
  epochs: 6
own:
  start_from: accurate
  batch: 16
  bf16: true
  optimizer:
    lr: 0.001
    weight_decay: 0.05
    schedule: linear
    muon_width: 256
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
      _target_: facespace.training.networks.VoteHead
      _partial_: true
      hidden: null
    backbone:
      _target_: facespace.training.backbones.Pyramid
      name: resnet18.tv_in1k
      pretrained: false
      width: 96
      separable: false
    int8: true
  loss:
    _target_: facespace.training.losses.votes
    distance: 18
    across: 1.5
    sigma: 0.8
  dataset:
    _target_: facespace.datasets.own.prepare_own
    path: null
    scheme: null
    group: null
    test: null
    validation: 0.12
  augment:
    geometry:
      rotate: 13
      scale: 0.11
      shift: 0.05
      squeeze: 0.05
      wide: 0.2
      flip: true
    appearance:
      colour: 0.4
      blur: 0.2
      occlude: 0.35
    glasses: 0.05
  epochs: 70
seed: 0
own_data: null
profile:
  name: demo
  synthetic:
    imm: 40
    w300: 500
    fei: 40
    helen: 500
    celeba: 130
    orl: 12
  pretrained: false
  epochs:
    nose: 30
    points58: 20
    detector: 24
    autoencoder: 40
    finder: 8
    accurate: 3
    fast: 6
    own: 70
  crop:
    detector: 64
    accurate: 64
    fast: 64
    finder: 96
  hard_faces: 4
  morphs_per_face: 1
  repeats: 1
recipe:
  name: tuned
  accurate_from: models/detector
trainer:
  accelerator: auto
  devices: 1
  nodes: 1
  workers: null
  threads: null
variant:
  imm: auto
  w300: auto
  fei: auto
  helen: auto
  celeba: auto
  orl: auto
  names: auto
  books: auto
  yunet: auto
prepare:
  imm:
    validation: 0.125
    width: 320
  w300:
    validation: 0.05
    face: 176
    context: 1.9
  scenes:
    validation: 0.05
    face: 112
    context: 3.4
  helen:
    validation: 0.1
distil:
  morphs_per_face: 1
  patchwork: 0.3
  smallest: 60
  least_confidence: 0.8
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
own_stages: []
conf_digest: conf-36a83895add5bedd8c47
