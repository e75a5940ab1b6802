from collections import Counter

import albumentations as A
import numpy as np
import pytest
import torch
from hydra.utils import instantiate
from torch.utils.data import DataLoader, default_collate

import facespace as fs
from facespace.datasets.cache import Cache
from facespace.datasets.caching import Entry, write_cache
from facespace.datasets.distilled import morphs
from facespace.geometry.regions import region_of
from facespace.landmarks.model import LandmarkModel
from facespace.landmarks.shipped import model_path
from facespace.training.augment import Reframe, drawing_from
from facespace.training.export import start_from
from facespace.training.optimizer import orthogonalised
from facespace.training.run import build
from facespace.workspace.create import TEMPLATE
from facespace.workspace.settings import compose

CONF = TEMPLATE / "conf"
CHOICES = [
    f"{path.parent.name}={path.stem}"
    for group in ("profile", "augment", "trainer", "dataset", "launcher")
    for path in sorted((CONF / group).glob("*.yaml"))
]
MODELS = [(path.stem, "tuned") for path in sorted(CONF.glob("model/*.yaml"))]
MODELS += [(path.stem, "classic") for path in sorted(CONF.glob("recipe/classic/*.yaml"))]


@pytest.fixture(scope="module")
def caches(drawn, tmp_path_factory):
    folder = tmp_path_factory.mktemp("caches")
    for kind in ("faces", "regions"):
        faces = [drawn(who, who / 20) for who in range(20)]
        entries = [
            Entry(image, points if kind == "faces" else region_of(points)[None], "train") for image, points in faces
        ]
        write_cache(folder / kind, entries, fs.load_scheme("ibug68"), {"variant": "synthetic"})
    return folder


@pytest.mark.parametrize("choice", CHOICES)
def test_every_choice_composes(choice):
    assert compose(TEMPLATE, "train", [choice])["epochs"] > 0


def test_a_misspelt_key_is_an_error():
    with pytest.raises(fs.InputError, match=r"nose\.epocs"):
        compose(TEMPLATE, "config", ["nose.epocs=3"])


@pytest.mark.parametrize(("model", "recipe"), MODELS)
def test_every_model_builds_and_has_gradients(caches, model, recipe):
    config = compose(TEMPLATE, "train", [f"model={model}", f"recipe={recipe}", "profile=tiny"])
    samples, network = build(config, Cache(caches / ("regions" if model == "finder" else "faces")))
    batch = default_collate([samples[row, 0] for row in range(3)])
    instantiate(config["loss"], _partial_=True)(network(batch[network.reads]), batch).backward()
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
    samples, _ = build(compose(TEMPLATE, "train", ["model=points58"]), Cache(caches / "faces"))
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
    samples, _ = build(compose(TEMPLATE, "train", ["model=fast", "samples.repeats=2"]), Cache(tmp_path / "set"))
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
    samples, network = build(config, Cache(caches / "faces"))
    batch = default_collate([samples[row, None] for row in range(2)])
    output, loss, across = network(batch["image"]), instantiate(config["loss"], _partial_=True), batch["normals"]
    along = across.flip(-1) * torch.tensor([1, -1])
    worse, better = (loss(output | {"points": batch["points"] + step}, batch) for step in (across, along))
    assert worse > better + 0.1


@pytest.mark.parametrize("name", ["accurate", "fast"])
def test_torch_loads_the_shipped_weights_back(caches, name):
    config = compose(TEMPLATE, "train", [f"model={name}", "profile=full", "profile.pretrained=false"])
    samples, network = build(config, Cache(caches / "faces"))
    start_from(network, model_path(name))
    image = samples[0, None]["image"]
    points = network.eval()(torch.from_numpy(image[None]))["points"][0].detach().numpy()
    assert np.abs(points - LandmarkModel(model_path(name)).network.run(image)[0]).mean() < 0.5


def test_muons_step_has_singular_values_near_one():
    values = torch.linalg.svdvals(orthogonalised(torch.randn(40, 12, generator=torch.Generator().manual_seed(0))))
    assert values.min() > 0.6 and values.max() < 1.2
