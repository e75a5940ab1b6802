import struct
import zlib

import numpy as np
import pillow_heif
import pytest
from PIL import Image, ImageCms

import facespace as fs
from facespace.formats.images import image_size, photos_in

UNDO = {
    2: "FLIP_LEFT_RIGHT",
    3: "ROTATE_180",
    4: "FLIP_TOP_BOTTOM",
    5: "TRANSPOSE",
    6: "ROTATE_90",
    7: "TRANSVERSE",
    8: "ROTATE_270",
}


@pytest.fixture(scope="module")
def clean(portraits):
    return portraits[0][0][:260, 100:340], portraits[0][1] - (100, 0)


def same_points(path, clean):
    (face,) = fs.find_faces(fs.read_image(path))
    return np.linalg.norm(face.points - clean[1], axis=1).mean() < 0.8


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("suffix", [".jpg", ".png", ".tif", ".webp"])
def test_exif_orientation(tmp_path, clean, orientation, suffix):
    photo, exif, path = Image.fromarray(clean[0]), Image.Exif(), tmp_path / f"a{suffix}"
    exif[274] = orientation
    stored = photo.transpose(Image.Transpose[UNDO[orientation]]) if orientation > 1 else photo
    stored.save(path, exif=exif, **({} if suffix == ".tif" else {"quality": 97}))
    assert image_size(path) == photo.size
    assert np.abs(fs.read_image(path) - clean[0].astype(int)).mean() < 3


@pytest.mark.parametrize(
    ("name", "mode"),
    [
        ("a.WEBP", "RGB"),
        ("a.TIFF", "RGB"),
        ("a.jpg", "CMYK"),
        ("a.png", "P"),
        ("a.png", "L"),
        ("a.png", "LA"),
        ("Ünï 写真.PNG", "RGBA"),
    ],
)
def test_formats_and_modes_give_the_same_points(tmp_path, clean, name, mode):
    photo = Image.fromarray(clean[0])
    (photo.quantize() if mode == "P" else photo.convert(mode)).save(tmp_path / name)
    assert same_points(tmp_path / name, clean)


def test_heic_even_under_a_jpg_name(tmp_path, clean):
    pillow_heif.from_pillow(Image.fromarray(clean[0])).save(tmp_path / "a.jpg", quality=90)
    assert same_points(tmp_path / "a.jpg", clean)


def test_sixteen_bit_grey_is_scaled(tmp_path):
    levels = np.arange(256, dtype=np.uint16).reshape(16, 16)
    Image.fromarray(levels * 257).save(tmp_path / "a.png")
    assert np.array_equal(fs.read_image(tmp_path / "a.png")[..., 1], levels)


def test_transparency_lies_on_white(tmp_path):
    Image.fromarray(np.array([[(9, 200, 9, 0), (0, 0, 0, 128), (1, 2, 3, 255)]], np.uint8)).save(tmp_path / "a.png")
    assert fs.read_image(tmp_path / "a.png").tolist() == [[[255] * 3, [127] * 3, [1, 2, 3]]]


def test_a_colour_profile_is_applied(tmp_path):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = profile.replace(b"rXYZ", b"....").replace(b"bXYZ", b"rXYZ").replace(b"....", b"bXYZ")
    swapped = swapped.replace("sRGB".encode("utf-16-be"), "swap".encode("utf-16-be"))
    Image.new("RGB", (2, 2), (200, 100, 30)).save(tmp_path / "a.png", icc_profile=swapped)
    assert fs.read_image(tmp_path / "a.png")[0, 0] == pytest.approx((30, 100, 200), abs=2)


def test_faults_name_the_file(tmp_path, clean):
    fs.write_image(tmp_path / "whole.jpg", clean[0])
    header = b"IHDR" + struct.pack(">IIBBBBB", 12_000, 12_000, 8, 2, 0, 0, 0)
    huge = b"\x89PNG\r\n\x1a\n\0\0\0\r" + header + struct.pack(">I", zlib.crc32(header)) + b"\0\0\0\0IDAT"
    cut = (tmp_path / "whole.jpg").read_bytes()[:4000]
    for content, cause in ((b"", "empty"), (b"<html>", "not an image"), (cut, "truncated"), (huge, "120 megapixels")):
        (tmp_path / "bad.jpg").write_bytes(content)
        with pytest.raises(fs.InputError, match=f"bad.jpg: .*{cause}"):
            fs.read_image(tmp_path / "bad.jpg")


def test_folders_skip_what_systems_leave(tmp_path):
    for name in ("10.jpg", "2.JPG", "._2.JPG", ".DS_Store", "sub/a.png", "__MACOSX/b.png", "__mine/c.png", "notes.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert [path.name for path in photos_in(tmp_path)] == ["2.JPG", "10.jpg", "c.png", "a.png"]
