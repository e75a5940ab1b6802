# The files that a workspace of version 1 was made from. An update compares with them to find the user's edits.
.dvc/.gitignore: |
  /config.local
  /tmp
  /cache
.dvc/config: |
  [core]
      analytics = false
      check_update = false
  [cache]
      type = "reflink,hardlink,copy"
  [hydra]
      enabled = true
.gitignore: |
  __pycache__/
  .venv/
  .hypothesis/
  .*_cache/
  /dist/
  /full/

  # Stage outputs, which DVC tracks
  /data/
  /models/
  /results/
  /reports/
  /dvc_plots/

  # Runs and scratch space
  /.code/
  /.scratch/
  /runs/
  /mlflow.db*
  /mlartifacts/
conf/augment/none.yaml: |
  geometry: {rotate: 0, scale: 0, shift: 0, squeeze: 0, wide: 0, flip: false}
  appearance: {colour: 0, blur: 0, occlude: 0}
conf/augment/scenes.yaml: |
  # For the finder's mosaics, which set their own scale and shift.
  geometry: {rotate: 14}
  appearance: {colour: 0.4, blur: 0.15, occlude: 0.3}
conf/augment/studio.yaml: |
  # For whole, evenly posed pictures.
  geometry: {rotate: 12, scale: 0.15, shift: 0.1, squeeze: 0.04, wide: 0, flip: true}
  appearance: {colour: 0.4, blur: 0, occlude: 0}
conf/augment/wild.yaml: |
  # For crops of everyday photos. Most samples are framed about as well as a second pass frames them; the `wide` share
  # is framed as badly as a first pass may be.
  geometry: {rotate: 13, scale: 0.11, shift: 0.05, squeeze: 0.05, wide: 0.2, flip: true}
  appearance: {colour: 0.4, blur: 0.2, occlude: 0.35}
  glasses: 0.05
conf/config.yaml: |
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
conf/dataset/distilled.yaml: |
  cache: data/prepared/distilled
conf/dataset/helen.yaml: |
  cache: data/prepared/helen
conf/dataset/imm.yaml: |
  cache: data/prepared/imm
conf/dataset/own.yaml: |
  _target_: facespace.datasets.own.prepare_own
  path: ${own_data}
  scheme: null      # a scheme file or a built-in name; null picks the built-in one with as many points, if any
  group: null       # a pattern; photos whose paths give the same match stay on one side of a split, e.g. '^\d+'
  test: null        # a pattern that the test photos' paths contain; null means those under a folder named `test`
  validation: 0.12  # the share of the other groups
conf/dataset/scenes.yaml: |
  cache: data/prepared/scenes
conf/dataset/w300.yaml: |
  cache: data/prepared/w300
conf/launcher/basic.yaml: |
  # @package _global_
  # A sweep's runs go one after another, in this process.
  defaults:
    - override /hydra/launcher: basic
conf/launcher/local.yaml: |
  # @package _global_
  # A sweep's runs all start at once on this machine, through submitit's local executor.
  defaults:
    - override /hydra/launcher: submitit_local

  hydra:
    launcher: {timeout_min: 1440}
conf/launcher/slurm.yaml: |
  # @package _global_
  # A sweep's runs go to a SLURM cluster. Set MLFLOW_TRACKING_URI to a server that the nodes reach.
  defaults:
    - override /hydra/launcher: submitit_slurm

  hydra:
    launcher:
      partition: null
      timeout_min: 240
      cpus_per_task: 8
      mem_gb: 16
      gpus_per_node: null
conf/model/accurate.yaml: |
  # @package _global_
  # The shipped default: the detector, trained further on the distilled set.
  defaults:
    - parts/resnet18@_here_
    - /dataset: distilled
    - /augment: wild
    - _self_

  start_from: ${recipe.accurate_from}
  batch: 32
  optimizer: {lr: 1.2e-3, weight_decay: 0.1, muon_width: 256}
  epochs: ${profile.epochs.accurate}
  samples:
    size: ["${profile.crop.accurate}", "${profile.crop.accurate}"]
    margin: 1.15
    repeats: ${profile.repeats}
  network: {int8: true}
  augment: {appearance: {sigma: 7}}  # with less, it takes a face that is out of focus for background
conf/model/autoencoder.yaml: |
  # @package _global_
  # Helen's 194 points through 16 dimensions.
  defaults:
    - parts/base@_here_
    - /dataset: helen
    - _self_

  epochs: ${profile.epochs.autoencoder}
  batch: 128
  optimizer: {lr: 1.0e-4, weight_decay: 0.0}
  samples: {_target_: facespace.training.autoencoder.Shapes}
  network: {_target_: facespace.training.autoencoder.Autoencoder, latent: 16, spread: 0.25}
  loss: {_target_: facespace.training.autoencoder.mean_squared}
conf/model/detector.yaml: |
  # @package _global_
  # ResNet18 for the 68 points of 300-W, on crops around the face.
  defaults:
    - /dataset: w300
    - /augment: wild
    - /recipe@_here_: ${recipe}/detector
conf/model/fast.yaml: |
  # @package _global_
  # The shipped small model.
  defaults:
    - parts/landmarks@_here_
    - /dataset: distilled
    - /augment: wild
    - _self_

  epochs: ${profile.epochs.fast}
  batch: 32
  optimizer: {lr: 6.0e-3, muon_width: 256}
  samples:
    size: ["${profile.crop.fast}", "${profile.crop.fast}"]
    framing: upright
    margin: 1.13
    background: 0.03
    repeats: ${profile.repeats}
  network:
    int8: true
    backbone:
      _target_: facespace.training.backbones.Pyramid
      name: mobilenetv4_conv_small.e2400_r224_in1k
      pretrained: ${profile.pretrained}
      width: 64
      separable: true
      last_blocks: 4
conf/model/finder.yaml: |
  # @package _global_
  # The small face finder.
  defaults:
    - parts/base@_here_
    - /dataset: scenes
    - /augment: scenes
    - _self_

  epochs: ${profile.epochs.finder}
  optimizer: {lr: 4.0e-3, muon_width: 256}
  samples:
    _target_: facespace.training.finder.Mosaics
    size: ["${profile.crop.finder}", "${profile.crop.finder}"]
    background: 0.3
  network:
    _target_: facespace.training.finder.FinderNet
    int8: true
    backbone:
      _target_: facespace.training.backbones.Pyramid
      name: mobilenetv4_conv_small.e2400_r224_in1k
      pretrained: ${profile.pretrained}
      width: 48
      separable: true
  loss: {_target_: facespace.training.finder.focal_and_region}
conf/model/nose.yaml: |
  # @package _global_
  # The nose tip in a grey 80x60 IMM photo: 3 convolutions and 2 linear layers.
  defaults:
    - /dataset: imm
    - /augment: studio
    - /recipe@_here_: ${recipe}/nose
    - _self_

  samples: {size: [80, 60], framing: whole, only: [52]}
conf/model/own.yaml: |
  # @package _global_
  # Your own landmarks (`own_data`), fine-tuned from the shipped `accurate` model.
  defaults:
    - parts/resnet18@_here_
    - /dataset: own
    - /augment: wild
    - _self_

  start_from: accurate
  optimizer: {muon_width: 256}
  epochs: ${profile.epochs.own}
  samples: {size: [152, 152], margin: 1.15, background: 0}
  network: {int8: true, backbone: {pretrained: false}}
conf/model/parts/base.yaml: |
  # What every training starts from.
  start_from: null  # an exported model, or `accurate` or `fast`
  batch: 16
  bf16: false
  optimizer: {lr: 3.0e-3, weight_decay: 0.05, schedule: linear, muon_width: 0}
conf/model/parts/landmarks.yaml: |
  # What every landmark network starts from.
  defaults: [base, _self_]

  samples:
    _target_: facespace.training.samples.Crops
  network:
    _target_: facespace.training.networks.LandmarkNet
    head: {_target_: facespace.training.networks.VoteHead, _partial_: true, hidden: null}
  loss: {_target_: facespace.training.losses.votes, distance: 18, across: 1.5, sigma: 0.8}
conf/model/parts/resnet18.yaml: |
  # The network of `detector` and `accurate`.
  defaults: [landmarks, _self_]

  bf16: true
  optimizer: {lr: 1.0e-3}
  samples:
    size: ["${profile.crop.detector}", "${profile.crop.detector}"]
    framing: upright
    margin: 1.2
    background: 0.02
  network:
    backbone:
      _target_: facespace.training.backbones.Pyramid
      name: resnet18.tv_in1k
      pretrained: ${profile.pretrained}
      width: 96
      separable: false
conf/model/parts/textbook.yaml: |
  # What the classic recipes share: MSE, plain Adam, one image a step, and coordinates from a linear layer.
  defaults: [base, _self_]

  epochs: 25
  batch: 1
  optimizer: {lr: 1.0e-3, weight_decay: 0.0, schedule: constant}
  augment:
    geometry: {rotate: 10, scale: 0, shift: 0.04, squeeze: 0, wide: 0, flip: true}
    appearance: {colour: 0.2, blur: 0, occlude: 0}
  samples:
    _target_: facespace.training.samples.Crops
  network:
    _target_: facespace.training.networks.LandmarkNet
    head: {_target_: facespace.training.networks.LinearHead, _partial_: true, hidden: 256}
  loss: {_target_: facespace.training.losses.mean_squared}
conf/model/points58.yaml: |
  # @package _global_
  # The 58 IMM points in a whole grey photo: 5 convolutions and 2 linear layers.
  defaults:
    - /dataset: imm
    - /augment: studio
    - /recipe@_here_: ${recipe}/points58
    - _self_

  samples: {size: [224, 168], framing: whole}
conf/profile/demo.yaml: |
  # Synthetic faces and short trainings: nothing is downloaded.
  name: demo
  synthetic: {imm: 40, w300: 500, fei: 40, helen: 500, celeba: 130, orl: 12}  # people in each set
  pretrained: false
  epochs: {nose: 30, points58: 20, detector: 24, autoencoder: 40, finder: 8, accurate: 3, fast: 6, own: 70}
  crop: {detector: 64, accurate: 64, fast: 64, finder: 96}
  hard_faces: 4
  morphs_per_face: 1
  repeats: 1
conf/profile/full.yaml: |
  # The real data sets.
  name: full
  synthetic: null
  pretrained: true
  epochs: {nose: 120, points58: 100, detector: 40, autoencoder: 250, finder: 24, accurate: 7, fast: 20, own: 70}
  crop: {detector: 144, accurate: 176, fast: 120, finder: 192}
  hard_faces: 50  # validation faces that are also scored in harder forms
  morphs_per_face: 8
  repeats: 6      # an epoch of `accurate` or `fast` holds each morph once, and each photographed face this often
conf/profile/tiny.yaml: |
  # The least that runs every stage, for tests.
  name: tiny
  synthetic: {imm: 36, w300: 30, fei: 12, helen: 60, celeba: 24, orl: 5}
  pretrained: false
  epochs: {nose: 2, points58: 1, detector: 1, autoencoder: 2, finder: 1, accurate: 1, fast: 1, own: 1}
  crop: {detector: 64, accurate: 64, fast: 64, finder: 64}
  hard_faces: 1
  morphs_per_face: 1
  repeats: 1
conf/recipe/classic.yaml: |
  # The textbook baseline. Each file in classic/ takes the place of its namesake in tuned/.
  name: classic
  accurate_from: null  # the classic detector is another network, so `accurate` starts afresh
conf/recipe/classic/detector.yaml: |
  defaults:
    - /model/parts/textbook@_here_
    - _self_

  epochs: 10
  optimizer: {lr: 1.0e-4}
  samples: {size: [224, 224], framing: box, margin: 1.2}
  network:
    backbone: {_target_: facespace.training.backbones.ClassicResNet}
    head: {hidden: null}
conf/recipe/classic/nose.yaml: |
  defaults:
    - /model/parts/textbook@_here_
    - _self_

  augment: {geometry: {rotate: 0, shift: 0, flip: false}, appearance: {colour: 0}}
  network:
    backbone:
      _target_: facespace.training.backbones.ConvStack
      channels: 1
      widths: [12, 24, 32]
      kernels: [5, 3, 3]
      normalise: false
conf/recipe/classic/points58.yaml: |
  defaults:
    - /model/parts/textbook@_here_
    - _self_

  network:
    backbone:
      _target_: facespace.training.backbones.ConvStack
      channels: 1
      widths: [16, 32, 32, 64, 64]
      kernels: [5, 3, 3, 3, 3]
      normalise: false
conf/recipe/tuned.yaml: |
  # The default. The files in tuned/ hold each model's network, loss, schedule and augmentation.
  name: tuned
  accurate_from: models/detector
conf/recipe/tuned/detector.yaml: |
  defaults:
    - /model/parts/resnet18@_here_
    - _self_

  epochs: ${profile.epochs.detector}
  batch: 32
  optimizer: {lr: 1.5e-3}
conf/recipe/tuned/nose.yaml: |
  defaults:
    - /model/parts/landmarks@_here_
    - _self_

  epochs: ${profile.epochs.nose}
  optimizer: {lr: 6.0e-3, muon_width: 256}
  network:
    backbone:
      _target_: facespace.training.backbones.ConvStack
      channels: 1
      widths: [24, 48, 96]
      kernels: [5, 5, 5]
      normalise: true
    head: {hidden: 96}
conf/recipe/tuned/points58.yaml: |
  defaults:
    - /model/parts/landmarks@_here_
    - _self_

  epochs: ${profile.epochs.points58}
  optimizer: {lr: 6.0e-3, muon_width: 256}
  network:
    backbone:
      _target_: facespace.training.backbones.ConvStack
      channels: 1
      widths: [16, 32, 64, 96, 128]
      kernels: [3, 3, 3, 3, 3]
      normalise: true
    head: {hidden: 256}
conf/shared.yaml: |
  # What the pipeline (config.yaml) and `facespace train` (train.yaml) have in common.
  defaults:
    - _self_
    - profile: demo
    - recipe: tuned
    - trainer: default

  seed: 0

  # Your own landmarks: a folder, dlib XML, COCO JSON or CSV file. See dataset/own.yaml for the scheme and the split.
  own_data: null
conf/train.yaml: |
  # One training, for `facespace train`: the chosen model's settings sit at the top level.
  defaults:
    - model: detector
    - shared  # after the models, so that Hydra knows the recipe when it reads them
    - _self_
    - launcher: basic
conf/trainer/ddp.yaml: |
  # Distributed data parallel. For several nodes, set `nodes` and start each one with torchrun.
  defaults: [default, _self_]

  devices: 2
conf/trainer/default.yaml: |
  accelerator: auto  # a GPU when there is one
  devices: 1         # processes on each node
  nodes: 1
  workers: null      # data-loader processes; null is none on a CPU and up to 8 for each GPU
  threads: null      # torch threads in each process; null shares out the cores
conf/trainer/gpu.yaml: |
  defaults: [default, _self_]

  accelerator: gpu
dvc.yaml: |
  # Each command is given its paths here. `.code/` holds digests of the library code that a stage or a model uses.
  stages:
    digests:
      desc: Check that params.yaml is current, and digest the library code. It always runs, and takes a moment.
      cmd: python pipelines/digests.py .code
      always_changed: true
      outs: [.code]

    fetch:
      foreach: [imm, w300, fei, helen, celeba, orl, names, books, yunet]
      do:
        cmd: python pipelines/fetch.py data/raw/${item}
        deps: [pipelines/fetch.py, .code/stage/fetch]
        params: [profile.synthetic, "variant.${item}"]
        outs: ["data/raw/${item}"]

    prepare:
      foreach: [imm, w300, helen]
      do:
        cmd: python pipelines/prepare.py data/raw/${item} data/prepared/${item}
        deps: [pipelines/prepare.py, .code/stage/prepare, "data/raw/${item}"]
        params: ["prepare.${item}"]
        outs: ["data/prepared/${item}"]

    scenes:
      cmd: python pipelines/scenes.py data/raw/w300 data/raw/yunet data/prepared/scenes
      deps: [pipelines/scenes.py, .code/stage/scenes, data/raw/w300, data/raw/yunet]
      params: [prepare.scenes]
      outs: [data/prepared/scenes]

    train:
      foreach:
        nose: {data: data/prepared/imm}
        points58: {data: data/prepared/imm}
        detector: {data: data/prepared/w300}
        autoencoder: {data: data/prepared/helen}
        finder: {data: data/prepared/scenes}
        fast: {data: data/prepared/distilled}
      do: &train
        cmd: python pipelines/train.py models/${key} results/metrics/train_${key}.json results/plots/train_${key}.csv
        deps: [pipelines/train.py, .code/stage/train, ".code/model/${key}", "${item.data}"]
        params: ["${key}", seed, trainer]
        outs: ["models/${key}"]
        metrics: ["results/metrics/train_${key}.json"]
        plots:
          - results/plots/train_${key}.csv: {x: epoch, y: train_loss}

    distil:
      cmd: >-
        python pipelines/distil.py data/prepared/w300 data/prepared/scenes models/detector/model.onnx
        data/prepared/distilled
      deps: [pipelines/distil.py, .code/stage/distil, data/prepared/w300, data/prepared/scenes, models/detector/model.onnx]
      params: [distil, seed]
      outs: [data/prepared/distilled]

    tune:
      foreach:
        accurate: {data: data/prepared/distilled}
      do:
        <<: *train
        deps: [pipelines/train.py, .code/stage/train, ".code/model/${key}", "${item.data}", models/detector/model.onnx]

    own:
      foreach: ${own_stages}  # one stage once `own_data` is set, and none before
      do:
        cmd: python pipelines/train.py models/own results/metrics/train_own.json results/plots/train_own.csv
        deps: [pipelines/train.py, .code/stage/train, .code/model/own, .code/own_data]
        params: [own, seed, trainer]
        outs: [models/own]
        metrics: [results/metrics/train_own.json]
        plots:
          - results/plots/train_own.csv: {x: epoch, y: train_loss}

    evaluate:
      foreach:
        nose: {data: imm}
        points58: {data: imm}
        detector: {data: w300}
      do:
        cmd: >-
          python pipelines/evaluate.py models/${key} data/raw/${item.data} data/prepared/${item.data}
          results/${key} results/metrics/${key}.json results/plots/errors_${key}.csv
        deps:
          - pipelines/evaluate.py
          - .code/stage/evaluate
          - models/${key}
          - data/raw/${item.data}
          - data/prepared/${item.data}
        params: ["prepare.${item.data}.validation"]
        outs: ["results/${key}"]
        metrics: ["results/metrics/${key}.json"]
        plots:
          - results/plots/errors_${key}.csv: {x: nme, y: share}

    landmarks:
      cmd: >-
        python pipelines/landmarks.py data/raw/w300 models/finder/model.onnx models/accurate/model.onnx
        models/fast/model.onnx results/landmarks results/metrics/landmarks.json
      deps:
        - pipelines/landmarks.py
        - .code/stage/landmarks
        - data/raw/w300
        - models/finder/model.onnx
        - models/accurate/model.onnx
        - models/fast/model.onnx
      params: [landmarks, prepare.w300.validation]
      outs: [results/landmarks]
      metrics: [results/metrics/landmarks.json]

    morph:
      cmd: python pipelines/morph.py data/raw/imm results/morph
      deps: [pipelines/morph.py, .code/stage/morph, data/raw/imm]
      params: [morph]
      outs: [results/morph]

    detect_fei:
      cmd: python pipelines/detect_fei.py data/raw/fei data/prepared/fei68.npy
      deps: [pipelines/detect_fei.py, .code/stage/detect_fei, data/raw/fei]
      outs: [data/prepared/fei68.npy]

    smile:
      cmd: python pipelines/smile.py data/raw/fei data/prepared/fei68.npy results/smile results/metrics/smile.json
      deps: [pipelines/smile.py, .code/stage/smile, data/raw/fei, data/prepared/fei68.npy]
      params: [smile]
      outs: [results/smile]
      metrics: [results/metrics/smile.json]

    eigenfaces:
      cmd: >-
        python pipelines/eigenfaces.py data/raw/celeba data/raw/fei data/prepared/fei68.npy
        results/eigenfaces results/metrics/eigenfaces.json
      deps: [pipelines/eigenfaces.py, .code/stage/eigenfaces, data/raw/celeba, data/raw/fei, data/prepared/fei68.npy]
      params: [eigenfaces]
      outs: [results/eigenfaces]
      metrics: [results/metrics/eigenfaces.json]

    shapes:
      cmd: python pipelines/shapes.py models/autoencoder data/prepared/helen results/shapes results/metrics/shapes.json
      deps: [pipelines/shapes.py, .code/stage/shapes, models/autoencoder, data/prepared/helen]
      params: [seed]
      outs: [results/shapes]
      metrics: [results/metrics/shapes.json]

    chernoff:
      cmd: >-
        python pipelines/chernoff.py models/autoencoder data/raw/books results/chernoff results/metrics/chernoff.json
      deps: [pipelines/chernoff.py, .code/stage/chernoff, models/autoencoder, data/raw/books]
      params: [chernoff, seed]
      outs: [results/chernoff]
      metrics: [results/metrics/chernoff.json]

    identify:
      cmd: >-
        python pipelines/identify.py data/raw/names data/raw/orl data/raw/fei data/prepared/fei68.npy
        results/identify results/metrics/identify.json
      deps: [pipelines/identify.py, .code/stage/identify, data/raw/names, data/raw/orl, data/raw/fei, data/prepared/fei68.npy]
      params: [identify, seed]
      outs: [results/identify]
      metrics: [results/metrics/identify.json]

    report:
      cmd: >-
        python pipelines/report.py results/nose results/points58 results/detector results/landmarks results/morph
        results/smile results/eigenfaces results/shapes results/chernoff results/identify reports/index.html
      deps:
        - pipelines/report.py
        - .code/stage/report
        - results/nose
        - results/points58
        - results/detector
        - results/landmarks
        - results/morph
        - results/smile
        - results/eigenfaces
        - results/shapes
        - results/chernoff
        - results/identify
      params: [profile.name, recipe.name]
      outs: [reports/index.html]
hydra_plugins/resolvers.py: |
  """Hydra imports this when DVC composes `conf/`, which gives DVC the resolvers that `conf/config.yaml` uses."""

  from pathlib import Path

  from facespace.workspace.settings import register_resolvers

  register_resolvers(Path(__file__).parents[1])
