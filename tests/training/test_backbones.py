import pytest

import facespace as fs
from facespace.training.backbones import Pyramid
from facespace.training.networks import check_backbone


@pytest.mark.parametrize("name", ["convnext_atto", "mobilenetv3_small_050", "regnetx_002", "efficientnet_lite0"])
def test_timm_backbones_give_a_map_of_stride_8(name):
    backbone = Pyramid(name, False, 16, True)
    check_backbone(backbone, (96, 64))
    assert backbone.stride == 8


@pytest.mark.parametrize(
    ("name", "last_blocks", "size", "message"),
    [
        ("no_such_net", None, 64, "timm gives no feature maps for no_such_net"),
        ("vit_tiny_patch16_224", None, 64, "224 makes no feature maps of a 64x64 image"),
        ("test_resnet", 2, 64, "last_blocks is for the MobileNet family"),
        ("test_resnet", None, 68, "a multiple of 8"),
    ],
)
def test_others_are_refused_in_a_sentence(name, last_blocks, size, message):
    with pytest.raises(fs.InputError, match=message) as refusal:
        check_backbone(Pyramid(name, False, 16, True, last_blocks), (size, size))
    assert "\n" not in str(refusal.value)
