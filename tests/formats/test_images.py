import struct
import zlib

import numpy as np
import pillow_heif
import pytest
from PIL import Image, ImageCms, PngImagePlugin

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


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_a_tiff_in_which_zero_is_white(tmp_path, dtype):
    levels = np.arange(256).reshape(16, 16)
    Image.fromarray(((255 - levels) * (np.iinfo(dtype).max // 255)).astype(dtype)).save(tmp_path / "a.tif")
    black_is_zero, white_is_zero = (struct.pack("<HHIH", 262, 3, 1, value) for value in (1, 0))
    (tmp_path / "a.tif").write_bytes((tmp_path / "a.tif").read_bytes().replace(black_is_zero, white_is_zero))
    assert np.array_equal(fs.read_image(tmp_path / "a.tif")[..., 1], levels)


@pytest.mark.parametrize("progressive", [False, True])
def test_a_jpeg_may_lack_its_end_marker_but_no_pixels(tmp_path, clean, progressive):
    path = tmp_path / "a.jpg"
    Image.fromarray(clean[0]).save(path, progressive=progressive)
    content, whole = path.read_bytes(), fs.read_image(path)
    for lacking in (1, 2):
        path.write_bytes(content[:-lacking])
        assert np.array_equal(fs.read_image(path), whole)
    for lacking in (40, 900, len(content) // 2):
        path.write_bytes(content[:-lacking])
        with pytest.raises(fs.InputError, match="truncated"):
            fs.read_image(path)


def test_colours_that_are_named_without_a_profile(tmp_path):
    photo, in_srgb = Image.new("RGB", (64, 64), (200, 120, 90)), (213, 115, 83)  # from Display P3
    codes = {"color_primaries": 12, "transfer_characteristics": 13}
    pillow_heif.from_pillow(photo).save(tmp_path / "a.heic", quality=-1, chroma=444, save_nclx_profile=True, **codes)
    chunks = PngImagePlugin.PngInfo()
    chunks.add(b"cICP", bytes([12, 13, 0, 1]))
    photo.save(tmp_path / "a.png", pnginfo=chunks)
    photo.save(tmp_path / "a.avif", quality=100)
    content = (tmp_path / "a.avif").read_bytes()
    (tmp_path / "a.avif").write_bytes(content.replace(b"nclx\0\x01", b"nclx\0\x0c"))
    for name in ("a.heic", "a.png", "a.avif"):
        assert fs.read_image(tmp_path / name)[9, 9].tolist() == pytest.approx(in_srgb, abs=2), name


def test_a_camera_that_is_set_to_adobe_rgb(tmp_path):
    exif = Image.Exif()
    exif[0x8769] = {0xA001: 0xFFFF, 0xA005: {1: "R03"}}
    Image.new("RGB", (16, 16), (200, 120, 90)).save(tmp_path / "a.jpg", exif=exif, quality=100)
    assert fs.read_image(tmp_path / "a.jpg")[9, 9].tolist() == pytest.approx((223, 121, 87), abs=2)


@pytest.mark.parametrize(("transfer", "level"), [(16, 148), (18, 191)])
def test_the_white_of_an_hdr_picture(tmp_path, transfer, level):
    chunks = PngImagePlugin.PngInfo()
    chunks.add(b"cICP", bytes([9, transfer, 0, 1]))
    Image.new("RGB", (2, 2), (level,) * 3).save(tmp_path / "a.png", pnginfo=chunks)
    assert fs.read_image(tmp_path / "a.png").min() >= 252
