import numpy as np
import pytest

import facespace as fs
from facespace.eigenfaces import spool
from facespace.eigenfaces.framing import Framing


@pytest.fixture(params=[(12, 10), (12, 10, 3), (3, 3)])
def images(request):
    return np.random.default_rng(0).integers(0, 256, (8, *request.param), np.uint8)


def test_training_images_come_back_whole(images, tmp_path):
    fs.Eigenfaces.fit(images).save(tmp_path / "m.npz")
    model = fs.Eigenfaces.load(tmp_path / "m.npz")
    assert model.reconstruct(images) == pytest.approx(images, abs=0.02)
    assert model.reconstruct(images[2]).shape == images[2].shape == model.mean.shape


def test_weights_combine_the_training_images_into_the_reconstruction(images):
    model, unseen = fs.Eigenfaces.fit(images[:-1], 5, mirror=True), images[-1]
    weights, both = model.weights(unseen), np.stack([images[:-1], images[:-1, :, ::-1]], 1).reshape(14, *unseen.shape)
    assert weights.sum() == pytest.approx(1, abs=1e-4) and model.labels[:2] == ["image 1", "image 1 mirrored"]
    assert np.tensordot(weights, both, 1) == pytest.approx(model.reconstruct(unseen), abs=0.02)
    assert model.errors(unseen)[3] == pytest.approx(
        np.sqrt(np.square(model.reconstruct(unseen, 3) - unseen).mean()), rel=1e-3
    )


def test_a_stream_through_the_disk_gives_the_same_model(images, monkeypatch):
    monkeypatch.setattr(spool, "IN_MEMORY", 16)
    assert fs.Eigenfaces.fit(iter(images), 4).components == pytest.approx(fs.Eigenfaces.fit(images, 4).components)


@pytest.mark.parametrize("mode", ["landmarks", "warp"])
def test_an_edit_moves_the_face_along_that_component(drawn, mode):
    faces = [drawn(who, who % 2) for who in range(16)]
    framing = Framing.around(np.array([points for _, points in faces]), mode, (50, 60), grey=False, margin=0.8)
    model = fs.Eigenfaces.fit((framing.apply(*face) for face in faces), 5, framing=framing)
    image, points = faces[0]
    before, after = (model.encode(framing.apply(model.edit(image, {1: sd}, points), points)) for sd in (0, -1))
    assert (after - before)[0] / model.pca.variances[0] ** 0.5 == pytest.approx(-1, abs=0.25)
    assert np.array_equal(model.edit(image, {1: 2}, points)[:5], image[:5])


def test_errors_give_the_shape(images):
    with pytest.raises(fs.InputError, match=r"not \(8, 5\)"):
        fs.Eigenfaces.fit(np.zeros((8, 5)))
    with pytest.raises(fs.InputError, match=r"not \(7, 7\)"):
        fs.Eigenfaces.fit(images).reconstruct(np.zeros((7, 7)))
