import numpy as np
import pytest

import facespace as fs
from facespace.geometry.align import align, mean_shape
from facespace.morphing import mouths
from facespace.morphing.passage import Passage

SIZE = (160, 200)


def folded(passage, amount):
    """How many of the head's triangles are the other way round than in the first photo."""
    triangles = passage.warp.head_triangles
    meshes = [passage.warp.vertices(points) for points in (passage.ends[0], passage.mesh(amount))]
    before, after = (np.linalg.det(mesh[triangles[:, 1:]] - mesh[triangles[:, :1]]) for mesh in meshes)
    return (before * after <= 0).sum()


@pytest.fixture
def noisy(drawn):
    def pair(scheme, seed):
        a, b = (drawn(who, scheme=scheme)[1] for who in (seed, seed + 1))
        return a + np.random.default_rng(seed).normal(0, 1, a.shape), align(b, a)

    return pair


@pytest.mark.parametrize("scheme", ["ibug68", "imm58", "frl189"])
@pytest.mark.parametrize("seed", range(3))
def test_carelessly_placed_points_do_not_fold(noisy, scheme, seed):
    a, b = noisy(scheme, seed)
    passage = Passage(a, b, SIZE)
    assert [folded(passage, amount) for amount in (-3, -1, 0.5, 1, 2, 4)] == [0] * 6
    assert passage.points(0.3) == pytest.approx(0.7 * a + 0.3 * b)
    assert passage.points(1.001) == pytest.approx(b, abs=0.05)
    assert np.median(np.linalg.norm(passage.points(2) - (2 * b - a), axis=1)) < 1.5


@pytest.mark.parametrize("amount", [-1, 2])
def test_the_spline_yields_where_it_would_fold(noisy, amount):
    places = np.indices(SIZE[::-1], np.float32)[::-1].transpose(1, 2, 0).copy()

    def reversed_pixels(fetched):
        inner = fetched[15:-15, 15:-15]
        return (np.linalg.det(np.stack(np.gradient(inner, axis=(1, 0)), -1)) < 0).sum()

    a, b = noisy("frl189", 0)
    smooth, plain = (Passage(a, b, SIZE, smooth) for smooth in (True, False))
    counts = [reversed_pixels(each.warp.apply(places, each.ends[0], each.mesh(amount))) for each in (smooth, plain)]
    assert counts[0] <= counts[1] + 2 < 10


def test_no_london_caricature_or_anti_face_folds(real):
    shapes = np.array([fs.read_points(path) for path in sorted(real("london").rglob("*.tem"))])
    mean, moved = mean_shape(shapes), []
    assert len(shapes) == 102
    for face in shapes:
        norm = align(mean, face)
        passage = Passage(face, norm, (900, 900))
        assert [folded(passage, amount) for amount in (-1, 1, 2)] == [0, 0, 0]
        moved.append(np.linalg.norm(passage.points(2) - (2 * norm - face), axis=1)[passage.scheme.scored].mean())
    assert np.mean(moved) < 3


def painted(drawn, smile):
    """Red skin and lips, and white between the lips if they are parted."""
    points, image = drawn(0, smile, (320, 400), 180)[1], np.full((400, 320, 3), (200, 60, 60), np.uint8)
    if smile:
        opening = mouths.opening(points, fs.load_scheme("ibug68"), (320, 400))
        opening.fill(image, np.full((*opening.mask.shape, 3), 255, np.uint8), 1)
    return image, points


def between_the_lips(image, points):
    x, y = points[[62, 66]].mean(0).round().astype(int)
    return image[y, x].tolist()


@pytest.mark.parametrize("colour", [None, 0])
def test_teeth_come_from_the_face_that_shows_them(drawn, colour):
    shut, smiling = painted(drawn, 0), painted(drawn, 1)
    assert min(between_the_lips(*fs.Morph(*shut, *smiling).portrait(0.5, colour))) > 245
    assert min(between_the_lips(*fs.average(*zip(shut, smiling, strict=True)))) > 245


def test_a_transform_gives_white_teeth_to_dark_skin(drawn):
    shut, smiling = (fs.average(*zip(painted(drawn, smile), strict=True)) for smile in (0, 1))
    dark = shut.image // 3
    for x, y in fs.load_scheme("ibug68").eyes(shut.points).astype(int):
        dark[y - 3 : y + 3, x - 6 : x + 6] = 255
    assert min(between_the_lips(*fs.Transform(shut, smiling).apply(dark, shut.points))) > 245


def test_lips_do_not_pass_through_each_other(drawn):
    shut, smiling = (fs.average(*zip(painted(drawn, smile), strict=True)) for smile in (0, 1))
    points = fs.Transform(smiling, shut).apply(*shut).points
    assert (points[[67, 66, 65], 1] >= points[[61, 62, 63], 1]).all()
