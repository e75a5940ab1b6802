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
