import numpy as np
import onnx
import pytest
from onnx import numpy_helper, parser

from facespace.landmarks.cost import network_cost
from facespace.landmarks.model import LandmarkModel
from facespace.landmarks.shipped import model_path

HEAD = """<ir_version: 9, opset_import: ["": 18]> net (uint8[1,8,12,3] image) => (float[1,5] points) {
    planes = Transpose<perm=[0,3,1,2]>(image)"""
TAIL = "flat = Flatten(maps) points = Gemm<transB=1>(flat, matrix, offset) }"
CONVOLUTION = "<strides=[2,2], pads=[1,1,1,1], group=3>"
BODIES = {
    "floats": f"levels = Cast<to=1>(planes) kernel = Cast<to=1>(half) maps = Conv{CONVOLUTION}(levels, kernel, bias)",
    "integers": f"""sums = QLinearConv{CONVOLUTION}(planes, step, zero, codes, step, origin, step, zero, whole)
        maps = DequantizeLinear(sums, step, zero)""",
}


@pytest.mark.parametrize("kind", BODIES)
def test_a_network_that_can_be_counted_by_hand(tmp_path, kind):
    model, kernel = parser.parse_model(f"{HEAD} {BODIES[kind]} {TAIL}"), np.ones((6, 1, 3, 3))
    stored = {"half": np.float16(kernel), "bias": np.ones(6, "f"), "codes": np.int8(kernel), "whole": np.ones(6, "i")}
    stored |= {"step": np.float32(1), "zero": np.uint8(0), "origin": np.int8(0)}
    stored |= {"matrix": np.ones((5, 144), "f"), "offset": np.ones(5, "f")}
    model.graph.initializer.extend(numpy_helper.from_array(np.asarray(v), name) for name, v in stored.items())
    onnx.save(model, tmp_path / "net.onnx")
    assert network_cost(tmp_path / "net.onnx", (12, 8)) == {
        "parameters": (54 + 6) + (720 + 5),
        "multiply_adds": 6 * 4 * 6 * 9 + 720,
    }


def test_the_shipped_resnet18_has_its_published_size():
    """torchvision gives 11.69 M parameters, 0.51 M of them in the classifier, and 1.81 G multiply-adds at 224 px."""
    size = LandmarkModel(model_path("accurate")).size
    cost = network_cost(model_path("accurate"), size)
    assert 1 < cost["parameters"] / 11.18e6 < 1.1 and 1 < cost["multiply_adds"] / (1.81e9 * (size[0] / 224) ** 2) < 1.3
