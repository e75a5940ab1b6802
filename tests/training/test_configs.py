from collections import Counter

import albumentations as A
import numpy as np
import pytest
import torch
from torch.utils.data import DataLoader, default_collate

import facespace as fs
from facespace.datasets.cache import Cache
from facespace.datasets.caching import Entry, write_cache
from facespace.datasets.distilled import morphs
from facespace.training.assembly import build, build_loss
from facespace.training.augment import Reframe, drawing_from
from facespace.training.optimizer import orthogonalised
from facespace.training.sets import Sets
from facespace.workspace.create import TEMPLATE
from facespace.workspace.settings import compose

CONF = TEMPLATE / "conf"
CHOICES = [
    f"{path.parent.name}={path.stem}"
    for group in ("profile", "augment", "trainer", "dataset", "launcher", "optimizer", "scheduler", "loss", "callbacks")
    for path in sorted((CONF / group).glob("*.yaml"))
]
MODELS = [(path.stem, "tuned") for path in sorted(CONF.glob("model/*.yaml"))]
MODELS += [(path.stem, "classic") for path in sorted(CONF.glob("recipe/classic/*.yaml"))]


@pytest.mark.parametrize("choice", CHOICES)
def test_every_choice_composes(choice):
    assert compose(TEMPLATE, "train", [choice])["epochs"] > 0


@pytest.mark.parametrize(
    "override",
    [
        "nose.optimizer.lr=1e-3",
        "recipe=classic",
        "variant.w300=whole",
        "own_data=x",
        "own.dataset.scheme=x",
        "own.dataset.test=x",
        "own.dataset.group=x",
        "own.dataset.validation=0.2",
        "own.start_from=null",
        "detector.loss.across=1",
        "detector.bf16=false",
        "detector.optimizer.muon_width=256",
        "fast.samples.repeats=12",
        "accurate.augment.appearance.sigma=2",
        "trainer.workers=2",
        "fast.augment.glasses=0.03",
        "fast.network.int8=false",
        "fast.optimizer.weight_decay=0.01",
        "fast.augment.geometry.wide=0.1",
        "fast.augment.appearance.colour=0.3",
        "trainer=ddp",
        "trainer.nodes=2",
        "nose.batch=8",
        "nose.epochs=1",
        "seed=2",
    ],
)
def test_the_first_releases_overrides_still_apply(override, default_params):
    assert compose(TEMPLATE, "config", [override]) != default_params


@pytest.fixture(scope="module")
def default_params():
    return compose(TEMPLATE, "config")


def test_a_misspelt_key_is_an_error():
    with pytest.raises(fs.InputError, match=r"nose\.epocs"):
        compose(TEMPLATE, "config", ["nose.epocs=3"])


@pytest.mark.parametrize(("model", "recipe"), MODELS)
def test_every_model_builds_and_has_gradients(caches, model, recipe):
    config = compose(TEMPLATE, "train", [f"model={model}", f"recipe={recipe}", "profile=tiny"])
    samples, network = build(config, Sets(Cache(caches / ("regions" if model == "finder" else "faces"))))
    batch = default_collate([samples[row, 0] for row in range(3)])
    build_loss(config["loss"])(network(batch[network.reads]), batch).backward()
    assert all(weight.grad is not None and weight.grad.isfinite().all() for weight in network.parameters())
    if layers := {"nose": 3, "points58": 5}.get(model):
        kinds = [type(layer).__name__ for layer in network.backbone]
        assert kinds.count("Conv2d") == kinds.count("ReLU") == kinds.count("MaxPool2d") == layers
        assert len([layer for layer in network.head.layers if hasattr(layer, "weight")]) == 2


@pytest.mark.parametrize("seed", range(6))
def test_augmented_points_follow_the_pixels_and_keep_their_sides(drawn, seed):
    points, scheme = drawn(0)[1] + 100, fs.load_scheme("ibug68")
    y, x = np.indices((400, 360))
    spots = np.dstack([255 * np.exp(-((x - a) ** 2 + (y - b) ** 2) / 12) for a, b in points[[36, 45, 8]]]).astype(
        np.uint8
    )
    reframe = Reframe((100, 100), scheme, rotate=20, scale=0.1, shift=0.02, squeeze=0.05, flip=True)
    reframe.set_random_seed(seed)
    result = reframe(image=spots, points=points, view=np.array([[0.6, 0, -58], [0, 0.6, -73]]))
    weights = result["image"].transpose(2, 0, 1).astype(float)
    centres = np.array([(np.indices((100, 100))[::-1] * w).sum((1, 2)) / w.sum() for w in weights])
    assert np.vstack([sorted(centres[:2].tolist()), centres[2]]) == pytest.approx(
        result["points"][[36, 45, 8]], abs=0.15
    )


def test_workers_change_nothing_and_repeat_nothing(caches):
    samples, _ = build(compose(TEMPLATE, "train", ["model=points58"]), Sets(Cache(caches / "faces")))
    keys = [(0, epoch) for epoch in range(4)]
    alone, shared = (torch.cat([b["image"] for b in DataLoader(samples, sampler=keys, num_workers=n)]) for n in (0, 2))
    assert torch.equal(alone, shared) and len(torch.unique(alone, dim=0)) == 4


def test_augmentations_fire_independently():
    fired, transforms = [], A.Compose([A.InvertImg(p=0.5), A.VerticalFlip(p=0.5)])
    for seed in range(40):
        image = drawing_from(np.random.default_rng(seed), transforms)(image=np.uint8([[1], [2]]))["image"]
        fired.append(int(image[0, 0]))
    assert set(fired) == {1, 2, 253, 254}


def test_an_epoch_repeats_photographed_faces_with_new_draws_and_morphs_once(caches, tmp_path):
    faces = Cache(caches / "faces")
    entries = [Entry(faces.image(row), faces.labels[row], split) for row, split in enumerate(["train"] * 3 + ["val"])]
    write_cache(tmp_path / "set", [*entries, *morphs(faces, 2, 0, 0.5)], faces.scheme, faces.source)
    samples, _ = build(compose(TEMPLATE, "train", ["model=fast", "samples.repeats=2"]), Sets(Cache(tmp_path / "set")))
    keys = samples.epoch(0) + samples.epoch(1)
    assert Counter(row for row, _ in keys) == {0: 4, 1: 4, 2: 4, 4: 2, 5: 2}
    assert len({samples[key]["image"].tobytes() for key in keys}) == len(keys)


@pytest.mark.parametrize("patchwork", [0, 1])
def test_a_morphs_labels_lie_on_its_features(caches, tmp_path, patchwork):
    faces, (y, x) = Cache(caches / "faces"), np.indices((200, 200))
    spotted = [255 * np.exp(-((x - a) ** 2 + (y - b) ** 2) / 4) for a, b in faces.labels[:, 30]]
    entries = [Entry(np.uint8(np.dstack([s] * 3)), p, "train") for s, p in zip(spotted, faces.labels, strict=True)]
    write_cache(tmp_path / "set", entries, faces.scheme, faces.source)
    for morph in morphs(Cache(tmp_path / "set"), 5, 0, patchwork):
        brightest = np.unravel_index(morph.image[..., 0].argmax(), morph.image.shape[:2])[::-1]
        assert brightest == pytest.approx(morph.labels[30], abs=1.5)


def test_an_error_across_a_contour_costs_more_than_one_along_it(caches):
    config = compose(TEMPLATE, "train", ["model=fast"])
    samples, network = build(config, Sets(Cache(caches / "faces")))
    batch = default_collate([samples[row, None] for row in range(2)])
    output, loss, across = network(batch["image"]), build_loss(config["loss"]), batch["normals"]
    along = across.flip(-1) * torch.tensor([1, -1])
    worse, better = (loss(output | {"points": batch["points"] + step}, batch) for step in (across, along))
    assert worse > better + 0.1


def test_muons_step_has_singular_values_near_one():
    values = torch.linalg.svdvals(orthogonalised(torch.randn(40, 12, generator=torch.Generator().manual_seed(0))))
    assert values.min() > 0.6 and values.max() < 1.2
