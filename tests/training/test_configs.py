import numpy as np
import pytest
import torch
from hydra.utils import instantiate
from torch.utils.data import DataLoader, default_collate

import facespace as fs
from facespace.datasets.cache import Cache, Entry, write_cache
from facespace.geometry.regions import region_of
from facespace.landmarks.model import LandmarkModel
from facespace.landmarks.shipped import model_path
from facespace.training.augment import Reframe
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


@pytest.mark.parametrize("name", ["accurate", "fast"])
def test_torch_loads_the_shipped_weights_back(caches, name):
    config = compose(TEMPLATE, "train", [f"model={name}", "profile=full", "profile.pretrained=false"])
    samples, network = build(config, Cache(caches / "faces"))
    start_from(network, model_path(name))
    image = samples[0, None]["image"]
    points = network.eval()(torch.from_numpy(image[None]))["points"][0].detach().numpy()
    assert points == pytest.approx(LandmarkModel(model_path(name)).network.run(image)[0], abs=0.01)


def test_muons_step_has_singular_values_near_one():
    values = torch.linalg.svdvals(orthogonalised(torch.randn(40, 12, generator=torch.Generator().manual_seed(0))))
    assert values.min() > 0.6 and values.max() < 1.2
