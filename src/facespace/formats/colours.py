"""From a decoded photo's own levels and colours to 8-bit sRGB."""

import io
import re
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image

# Red, green and blue as (x, y), by the codes of ITU-T H.273, with which HEIC, AVIF and PNG name a colour space.
BT709, BT2020, DCI_P3, DISPLAY_P3, ADOBE_RGB = 1, 9, 11, 12, -1  # Adobe RGB has no code
PRIMARIES = {
    BT709: ((0.64, 0.33), (0.30, 0.60), (0.15, 0.06)),
    BT2020: ((0.708, 0.292), (0.170, 0.797), (0.131, 0.046)),
    DCI_P3: ((0.680, 0.320), (0.265, 0.690), (0.150, 0.060)),
    DISPLAY_P3: ((0.680, 0.320), (0.265, 0.690), (0.150, 0.060)),
    ADOBE_RGB: ((0.64, 0.33), (0.21, 0.71), (0.15, 0.06)),
}
D65 = (0.3127, 0.3290)
GAMMA_22, LINEAR, PQ, HLG = 4, 8, 16, 18  # transfer curves, by the same standard; the others are close to sRGB's
PQ_WHITE, HLG_WHITE = 203 / 10_000, 0.265  # the white of paper in HDR pictures (ITU-R BT.2408), in linear light
_CODES = re.compile(rb"colrnclx\0(.)\0(.)|\0\0\0\x04cICP(.)(.)", re.DOTALL)
_HEADER_BYTES = 4096
_STEPS = 4095  # of linear light, when it is turned into sRGB by a table
_ROWS = 256  # converted at a time


def to_srgb(photo: Image.Image, path: Path) -> Image.Image:
    """The photo as 8-bit RGB in sRGB, laid on white where it is transparent."""
    profile = photo.info.get("icc_profile")
    codes = None if profile else _named_space(photo, path)
    if photo.mode.startswith("I") or photo.mode == "F":  # Pillow's own conversion clips these
        photo = _eight_bit_grey(photo)
    alpha = photo.convert("RGBA").getchannel("A") if photo.has_transparency_data else None
    if profile:
        photo = _apply_profile(photo, profile)
    photo = photo if photo.mode == "RGB" else photo.convert("RGB")
    if codes and (codes[0] != BT709 or codes[1] in (LINEAR, PQ, HLG)):
        photo = _convert(photo, *codes)
    return photo if alpha is None else Image.composite(photo, Image.new("RGB", photo.size, "white"), alpha)


def _eight_bit_grey(photo: Image.Image) -> Image.Image:
    levels, tags = np.asarray(photo), getattr(photo, "tag_v2", {})
    if photo.mode == "F":
        levels = np.nan_to_num(levels)
        white = next((top for top in (1, 255) if levels.max() <= 1.5 * top), 65535)  # filters overshoot a little
    else:
        white = 2 ** min(16, tags.get(ExifTags.Base.BitsPerSample, [16])[0]) - 1
    grey = np.rint(levels.clip(0, white) * (255 / white)).astype(np.uint8)
    white_is_zero = tags.get(ExifTags.Base.PhotometricInterpretation) == 0  # Pillow undoes this only up to 8 bits
    return Image.fromarray(255 - grey if white_is_zero else grey)


def _apply_profile(photo: Image.Image, profile: bytes) -> Image.Image:
    from PIL import ImageCms

    plain = photo.convert({"L": "L", "LA": "L", "CMYK": "CMYK"}.get(photo.mode, "RGB"))
    try:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        if (source.profile.profile_description or "").startswith("sRGB"):
            return plain
        return ImageCms.profileToProfile(plain, source, ImageCms.createProfile("sRGB"), outputMode="RGB") or plain
    except (ImageCms.PyCMSError, OSError):  # viewers also ignore a profile that is broken or does not fit the pixels
        return plain


def _named_space(photo: Image.Image, path: Path) -> tuple[int, int] | None:
    """The codes of the primaries and the transfer curve, for a photo that names its colours without a profile."""
    codes = None
    if stated := photo.info.get("nclx_profile"):
        codes = stated["color_primaries"], stated["transfer_characteristics"]
    elif photo.format in ("AVIF", "PNG"):  # Pillow does not pass their codes on
        with path.open("rb") as file:
            if found := _CODES.search(file.read(_HEADER_BYTES)):
                primaries, transfer = (code[0] for code in found.groups() if code)
                codes = primaries, transfer
    elif photo.format in ("JPEG", "MPO") and _says_adobe_rgb(photo.getexif()):
        codes = ADOBE_RGB, GAMMA_22
    return codes if codes and codes[0] in PRIMARIES else None


def _says_adobe_rgb(exif: Image.Exif) -> bool:
    """Cameras set to Adobe RGB embed no profile: they mark the colour space as uncalibrated, and the file as R03."""
    details = exif.get_ifd(ExifTags.IFD.Exif)
    if details.get(ExifTags.Base.ColorSpace) != 0xFFFF or ExifTags.IFD.Interop not in details:
        return False
    return exif.get_ifd(ExifTags.IFD.Interop).get(ExifTags.Interop.InteropIndex) == "R03"


def _to_xyz(primaries: int) -> np.ndarray:
    columns = np.array([(x / y, 1, (1 - x - y) / y) for x, y in (*PRIMARIES[primaries], D65)]).T
    return columns[:, :3] * np.linalg.solve(columns[:, :3], columns[:, 3])


def _light(levels: np.ndarray, transfer: int) -> np.ndarray:
    """Linear light, with white at 1, from levels between 0 and 1. The constants are those of each standard."""
    if transfer == PQ:
        root = levels ** (1 / 78.84375)
        return ((root - 0.8359375).clip(0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593017578125) / PQ_WHITE
    if transfer == HLG:
        bright = (np.exp((levels - 0.55991073) / 0.17883277) + 0.28466892) / 12
        return np.where(levels <= 0.5, levels**2 / 3, bright) / HLG_WHITE
    if transfer in (LINEAR, GAMMA_22):
        return levels if transfer == LINEAR else levels**2.2
    return np.where(levels <= 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)


def _convert(photo: Image.Image, primaries: int, transfer: int) -> Image.Image:
    """Colours and highlights beyond sRGB's are clipped."""
    light = (_light(np.arange(256) / 255, transfer) * _STEPS).astype(np.float32)
    mixing = np.linalg.solve(_to_xyz(BT709), _to_xyz(primaries)).T.astype(np.float32)
    steps = np.arange(_STEPS + 1) / _STEPS
    srgb = np.rint(255 * np.where(steps <= 0.0031308, 12.92 * steps, 1.055 * steps ** (1 / 2.4) - 0.055)).astype(
        np.uint8
    )
    pixels = np.array(photo)
    for top in range(0, len(pixels), _ROWS):
        rows = pixels[top : top + _ROWS]
        rows[:] = srgb[np.rint(light[rows] @ mixing).clip(0, _STEPS).astype(np.uint16)]
    return Image.fromarray(pixels)
