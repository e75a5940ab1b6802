import numpy as np
import onnx
import pytest
import torch
from torch import nn

from facespace.export import graph
from facespace.export.graph import export_onnx
from facespace.formats.onnx_model import OnnxModel
from facespace.training.backbones import Pyramid
from facespace.training.heads import VoteHead
from facespace.training.networks import normalised
from facespace.training.weights import read_weights


class Features(nn.Module):
    def __init__(self, backbone):
        super().__init__()
        self.backbone = backbone

    def forward(self, images):
        return {"maps": self.backbone(normalised(images, 3))}


def block(before, after, kernel=3, stride=1, groups=1, activation=nn.ReLU):
    convolution = nn.Conv2d(before, after, kernel, stride, kernel // 2, groups=groups, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(after), activation())


def noise(size, count=24):
    return np.random.default_rng(0).integers(0, 256, (count, *size, 3), np.uint8)


def settled(backbone, images):
    """A network whose normalisation has the images' statistics and scales of either sign."""
    network = Features(backbone)
    for layer in network.modules():
        if isinstance(layer, nn.BatchNorm2d):
            layer.weight.data *= torch.randn_like(layer.weight).sign()
            nn.init.normal_(layer.bias, 0.5, 0.3)
    torch.optim.swa_utils.update_bn([torch.from_numpy(images)], network)
    return network.eval()


def exported(network, images, path, kind="landmarks"):
    export_onnx(network, ("maps",), torch.from_numpy(images[:2]), {"kind": kind}, path, images)
    return OnnxModel(path, kind), {node.op_type for node in onnx.load(path).graph.node}


def error(network, model, image):
    expected = network(torch.from_numpy(image[None]))["maps"][0].detach().numpy()
    return np.abs(model.run(image)[0] - expected).mean() / expected.std()


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.mark.parametrize(("kernel", "stride"), [(1, 1), (3, 2), (5, 2), (7, 2)])
@pytest.mark.parametrize("size", [(16, 24), (13, 18)])
def test_any_stem_reads_the_right_pixels(tmp_path, kernel, stride, size):
    images = noise(size)
    network = settled(nn.Sequential(block(3, 16, kernel, stride), block(16, 8, 1)), images)
    model, kinds = exported(network, images, tmp_path / "m.onnx")
    assert "QLinearConv" in kinds and not kinds & {"Conv", "Div"}
    assert error(network, model, images[3]) < 0.03


@pytest.mark.parametrize("name", ["resnet18", "mobilenetv4_conv_small"])
@pytest.mark.parametrize(("kind", "size", "shown"), [("landmarks", (72, 72), (72, 72)), ("finder", (64, 64), (96, 64))])
def test_integer_backbones_agree_with_torch_and_load_back(tmp_path, name, kind, size, shown):
    images, backbone = noise(size), Pyramid(name, False, 16, name != "resnet18", None if name == "resnet18" else 2)
    for layer_name, layer in backbone.named_modules():
        if layer_name.endswith(("pw_proj.bn", "bn2")) and ".0." not in layer_name:
            nn.init.constant_(layer.weight, 0.2)  # random residual branches at full strength are chaotic
    network = settled(backbone, images)
    model, kinds = exported(network, images, tmp_path / "m.onnx", kind)
    assert "Conv" not in kinds and error(network, model, noise(shown)[0]) < 0.15
    loaded, _ = read_weights(tmp_path / "m.onnx")
    assert loaded.keys() == {key for key in network.state_dict() if not key.endswith("num_batches_tracked")}
    assert all((loaded[key] - value).norm() <= 0.05 * value.norm() for key, value in network.named_parameters())
    stored = [onnx.numpy_helper.to_array(weight) for weight in onnx.load(tmp_path / "m.onnx").graph.initializer]
    assert 2 * 255 * max(int(np.abs(kernel).max()) for kernel in stored if kernel.dtype == np.int8) < 2**15


def test_a_wide_channel_and_dead_filters_cost_the_others_nothing(tmp_path):
    images = noise((16, 16))
    network = settled(nn.Sequential(block(3, 16), block(16, 16, groups=16), block(16, 8, 1)), images)
    (_, first, _), (depthwise, second, _), _ = network.backbone
    with torch.no_grad():
        first.weight[0] *= 300
        first.bias[0] *= 300
        depthwise.weight[0] /= 300
        depthwise.weight[1] = second.weight[2] = 0
    model, kinds = exported(network, images, tmp_path / "m.onnx")
    assert "Conv" not in kinds and error(network, model, images[0]) < 0.03


@pytest.mark.parametrize(
    "middle",
    [
        lambda: block(16, 16, activation=nn.SiLU),
        lambda: block(16, 16, groups=2),
        lambda: nn.Conv2d(16, 16, 1),
        lambda: nn.AvgPool2d(2),
    ],
)
def test_a_backbone_with_no_integer_form_is_saved_in_floats(tmp_path, capsys, middle):
    images = noise((16, 16))
    network = settled(nn.Sequential(block(3, 16), middle(), block(16, 8)), images)
    model, kinds = exported(network, images, tmp_path / "m.onnx")
    assert "QLinearConv" not in kinds and error(network, model, images[0]) < 0.002
    assert "has no integer form" in capsys.readouterr().err


def test_integers_that_disagree_with_torch_are_not_saved(tmp_path, capsys, monkeypatch):
    images, quantise = noise((16, 16)), graph.quantise
    monkeypatch.setattr(graph, "quantise", lambda model, images: quantise(model, images * 0 + 115))
    network = settled(nn.Sequential(block(3, 16), block(16, 8)), images)
    _, kinds = exported(network, images, tmp_path / "m.onnx")
    assert "QLinearConv" not in kinds and "differs from torch" in capsys.readouterr().err


@pytest.mark.parametrize("hidden", [None, 12])
def test_a_point_is_the_weighted_mean_of_its_cells_votes(hidden):
    output = VoteHead(6, 8, (40, 32), 5, hidden)(30 * torch.randn(2, 6, 4, 5))
    votes = output["centres"] + 8 * output["offsets"]
    assert torch.allclose(output["points"], (output["logits"].softmax(-1) * votes).sum(-1), atol=1e-4)
