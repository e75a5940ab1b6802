# Each command is given its paths here. `.code/` holds digests of the code that a stage, a data set or a model uses.
# `plan` is computed from the settings: it lists the trainings, and what each of them reads.
stages:
  digests:
    desc: Check the settings, and digest the code. It always runs, and takes a moment.
    cmd: python pipelines/digests.py .code
    always_changed: true
    outs:
      - .code: {persist: true}

  fetch:
    foreach: ${datasets}
    do:
      cmd: python pipelines/fetch.py data/raw/${key}
      deps: [pipelines/fetch.py, ".code/fetch/${key}", ".code/attempt/${key}"]
      outs: ["data/raw/${key}"]

  prepare:
    foreach: ${plan.prepared}
    do:
      cmd: python pipelines/prepare.py data/raw/${item} data/prepared/${item}
      deps: [pipelines/prepare.py, .code/stage/prepare, ".code/dataset/${item}", "data/raw/${item}"]
      params: ["datasets.${item}.prepare"]
      outs: ["data/prepared/${item}"]

  scenes:
    cmd: python pipelines/scenes.py data/raw/w300 data/raw/yunet data/raw/wider data/prepared/scenes
    deps: [pipelines/scenes.py, .code/stage/scenes, data/raw/w300, data/raw/yunet, data/raw/wider]
    params: [scenes]
    outs: [data/prepared/scenes]

  turn:
    cmd: python pipelines/turn.py data/prepared/w300 data/prepared/turned
    deps: [pipelines/turn.py, .code/stage/turn, data/prepared/w300]
    params: [turn, seed]
    outs: [data/prepared/turned]

  mix:
    foreach: ${plan.mixes}
    do:
      cmd: python pipelines/mix.py ${item.cache} ${item.note}
      deps: [pipelines/mix.py, "${item.cache}"]
      outs: ["${item.note}"]

  train:
    foreach: ${plan.trainings}
    do:
      cmd: python pipelines/train.py weights/${key} results/metrics/train_${key}.json results/plots/train_${key}.csv
      deps: [pipelines/train.py, .code/stage/train, ".code/model/${key}", "${item.data}", "${item.mixed}", "${item.start}"]
      params: ["${key}", seed, trainer]
      outs: ["weights/${key}"]
      metrics: ["results/metrics/train_${key}.json"]
      plots:
        - results/plots/train_${key}.csv: {x: epoch, y: train_loss}

  export:
    foreach: ${plan.exports}
    do: &export
      cmd: python pipelines/export.py weights/${key} ${item.model}
      deps: [pipelines/export.py, .code/stage/export, "weights/${key}"]
      outs: ["${item.model}"]

  own:
    foreach: ${plan.own}  # the export of your own landmarks' model, once `own_data` is set
    do: *export

  figures:
    foreach: ${plan.trainings}
    do:
      cmd: python pipelines/figures.py weights/${key} results/training/${key}
      deps: [pipelines/figures.py, .code/stage/figures, "weights/${key}"]
      params: [upload_photos]
      outs: ["results/training/${key}"]

  distil:
    cmd: >-
      python pipelines/distil.py data/prepared/w300 data/prepared/scenes models/detector/model.onnx
      data/prepared/distilled
    deps: [pipelines/distil.py, .code/stage/distil, data/prepared/w300, data/prepared/scenes, models/detector/model.onnx]
    params: [distil, seed]
    outs: [data/prepared/distilled]

  teach:
    cmd: python pipelines/teach.py data/prepared/wider models/detector/model.onnx data/prepared/taught
    deps: [pipelines/teach.py, .code/stage/teach, data/prepared/wider, models/detector/model.onnx]
    params: [teach]
    outs: [data/prepared/taught]

  heads:
    foreach: ${plan.heads}  # the data of `portrait`, if the profile trains it
    do:
      cmd: >-
        python pipelines/heads.py data/raw/london data/prepared/w300 models/detector/model.onnx
        data/prepared/heads data/prepared/transferred
      deps: [pipelines/heads.py, .code/stage/heads, data/raw/london, data/prepared/w300, models/detector/model.onnx]
      params: [heads, seed]
      outs: [data/prepared/heads, data/prepared/transferred]

  evaluate:
    foreach:
      nose: {data: imm}
      points58: {data: imm}
      detector: {data: w300}
    do:
      cmd: >-
        python pipelines/evaluate.py models/${key}/model.onnx weights/${key}/timing.json results/training/${key}
        data/raw/${item.data} results/${key} results/metrics/${key}.json results/plots/errors_${key}.csv
      deps:
        - pipelines/evaluate.py
        - .code/stage/evaluate
        - models/${key}/model.onnx
        - weights/${key}/timing.json
        - results/training/${key}
        - data/raw/${item.data}
      params: ["datasets.${item.data}.prepare.validation"]
      outs: ["results/${key}"]
      metrics: ["results/metrics/${key}.json"]
      plots:
        - results/plots/errors_${key}.csv: {x: nme, y: share}

  landmarks:
    cmd: >-
      python pipelines/landmarks.py data/raw/w300 data/raw/wflw data/raw/wider
      models/finder/model.onnx models/accurate/model.onnx models/fast/model.onnx
      results/landmarks results/metrics/accurate.json results/metrics/fast.json results/metrics/finder.json
    deps:
      - pipelines/landmarks.py
      - .code/stage/landmarks
      - .code/shipped
      - data/raw/w300
      - data/raw/wflw
      - data/raw/wider
      - models/finder/model.onnx
      - models/accurate/model.onnx
      - models/fast/model.onnx
    params: [landmarks, datasets.w300.prepare.validation, datasets.wider.prepare.validation]
    outs: [results/landmarks]
    metrics: [results/metrics/accurate.json, results/metrics/fast.json, results/metrics/finder.json]

  portrait:
    cmd: >-
      python pipelines/portrait.py data/raw/london data/raw/canada data/raw/imm
      results/portrait results/metrics/portrait.json
    deps:
      - pipelines/portrait.py
      - .code/stage/portrait
      - data/raw/london
      - data/raw/canada
      - data/raw/imm
      - ${plan.studies.finder}
      - ${plan.studies.scout}
      - ${plan.studies.model}
      - ${plan.studies.portrait}
    params: [studies, datasets.london.prepare.validation]
    outs: [results/portrait]
    metrics: [results/metrics/portrait.json]

  morph:
    cmd: python pipelines/morph.py data/raw/imm results/morph
    deps:
      - pipelines/morph.py
      - .code/stage/morph
      - data/raw/imm
      - ${plan.studies.finder}
      - ${plan.studies.scout}
      - ${plan.studies.model}
    params: [morph, studies]
    outs: [results/morph]

  detect_fei:
    cmd: python pipelines/detect_fei.py data/raw/fei data/prepared/fei68.npy
    deps:
      - pipelines/detect_fei.py
      - .code/stage/detect_fei
      - data/raw/fei
      - ${plan.studies.finder}
      - ${plan.studies.scout}
      - ${plan.studies.model}
    params: [studies]
    outs: [data/prepared/fei68.npy]

  smile:
    cmd: python pipelines/smile.py data/raw/fei data/prepared/fei68.npy results/smile results/metrics/smile.json
    deps:
      - pipelines/smile.py
      - .code/stage/smile
      - data/raw/fei
      - data/prepared/fei68.npy
      - ${plan.studies.finder}
      - ${plan.studies.scout}
      - ${plan.studies.model}
    params: [smile, studies]
    outs: [results/smile]
    metrics: [results/metrics/smile.json]

  perception:
    cmd: python pipelines/perception.py data/raw/london data/raw/canada results/perception results/metrics/perception.json
    deps:
      - pipelines/perception.py
      - .code/stage/perception
      - data/raw/london
      - data/raw/canada
      - ${plan.studies.finder}
      - ${plan.studies.scout}
      - ${plan.studies.model}
    params: [perception, studies, seed]
    outs: [results/perception]
    metrics: [results/metrics/perception.json]

  eigenfaces:
    cmd: >-
      python pipelines/eigenfaces.py data/raw/celeba data/raw/fei data/prepared/fei68.npy
      results/eigenfaces results/metrics/eigenfaces.json
    deps:
      - pipelines/eigenfaces.py
      - .code/stage/eigenfaces
      - data/raw/celeba
      - data/raw/fei
      - data/prepared/fei68.npy
      - ${plan.studies.finder}
      - ${plan.studies.scout}
      - ${plan.studies.model}
    params: [eigenfaces, studies]
    outs: [results/eigenfaces]
    metrics: [results/metrics/eigenfaces.json]

  shapes:
    cmd: >-
      python pipelines/shapes.py models/autoencoder/model.npz weights/autoencoder/metrics.json
      results/training/autoencoder/curves.png data/prepared/helen results/shapes results/metrics/autoencoder.json
    deps:
      - pipelines/shapes.py
      - .code/stage/shapes
      - models/autoencoder/model.npz
      - weights/autoencoder/metrics.json
      - results/training/autoencoder
      - data/prepared/helen
    params: [seed]
    outs: [results/shapes]
    metrics: [results/metrics/autoencoder.json]

  chernoff:
    cmd: >-
      python pipelines/chernoff.py models/autoencoder/model.npz data/raw/books
      results/chernoff results/metrics/chernoff.json
    deps: [pipelines/chernoff.py, .code/stage/chernoff, models/autoencoder/model.npz, data/raw/books]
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
      python pipelines/report.py results/nose results/points58 results/detector results/landmarks results/portrait
      results/morph results/smile results/perception results/eigenfaces results/shapes results/chernoff
      results/identify reports/index.html
    deps:
      - pipelines/report.py
      - .code/stage/report
      - results/nose
      - results/points58
      - results/detector
      - results/landmarks
      - results/portrait
      - results/morph
      - results/smile
      - results/perception
      - results/eigenfaces
      - results/shapes
      - results/chernoff
      - results/identify
    params: [profile.name, recipe.name]
    outs: [reports/index.html]
