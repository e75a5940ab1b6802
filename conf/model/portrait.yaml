# @package _global_
# WebMorph's 189 points: the detector, trained further on whole heads. A profile that gives it no epochs leaves it out.
defaults:
  - parts/resnet18@_here_
  - /dataset: heads
  - /augment: wild
  - /optimizer: muon
  - _self_

start_from: ${recipe.accurate_from}
mix:
  transferred: {cache: data/prepared/transferred, share: 0.35}
batch: 16
optimizer: {lr: 8.0e-4, weight_decay: 0.1}
epochs: ${oc.select:profile.epochs.portrait,null}
samples:
  size: ["${oc.select:profile.crop.portrait,192}", "${oc.select:profile.crop.portrait,192}"]
  margin: 1.2
  repeats: ${profile.repeats}
network: {int8: true}
augment:
  geometry: {rotate: 9, scale: 0.09, shift: 0.04, wide: 0.15}
  appearance: {occlude: 0.2, blur: 0.15}
  glasses: 0.02
