"""Photos in and out. In memory an image is an upright `uint8` sRGB array `(H, W, 3)`."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from facespace.errors import InputError, blame, check_choice
from facespace.formats.files import files_in, staged
from facespace.formats.ledger import is_made

Photo = np.ndarray | str | Path

MAX_PIXELS = 120_000_000
MAX_SIDE = 32_000  # OpenCV warps nothing larger
READABLE = {".jpg", ".jpeg", ".jfif", ".png", ".webp", ".tif", ".tiff", ".bmp", ".gif", ".heic", ".heif", ".avif"}
READABLE |= {".pgm", ".ppm"}
WRITABLE = (".png", ".jpg", ".jpeg", ".webp", ".tif", ".tiff", ".bmp")
OVERLAY = ".overlay"  # ends the stem of a photo or video with its points drawn on

# MAX_PIXELS decides; Pillow's own warning starts below the size of a 108-megapixel phone photo.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


def read_image(path: str | Path, shrink: int = 1) -> np.ndarray:
    """Decode a photo: turned as its EXIF says, converted to sRGB, and laid on white where it is transparent.

    A JPEG may come out up to `shrink` times smaller, which is much faster.
    """
    with blame(path, ValueError, SyntaxError, EOFError, RuntimeError), _open(Path(path)) as photo:
        if shrink > 1:
            photo.draft(None, (max(1, photo.width // shrink), max(1, photo.height // shrink)))
        ImageOps.exif_transpose(photo, in_place=True)
        return np.array(_to_srgb(photo))


def image_size(image: Photo) -> tuple[int, int]:
    """The upright `(width, height)` of an array, or of a photo without decoding it."""
    if isinstance(image, np.ndarray):
        return image.shape[1], image.shape[0]
    with blame(image, ValueError, SyntaxError), _open(Path(image)) as photo:
        on_its_side = photo.format != "TIFF" and _orientation(photo) > 4
        return (photo.height, photo.width) if on_its_side else photo.size


def orientation(path: Path) -> int:
    """The EXIF orientation, from 1 to 8, that turns a photo's stored pixels upright. Above 4 its sides swap."""
    with blame(path, ValueError, SyntaxError), _open(path) as photo:
        return _orientation(photo)


def _orientation(photo: Image.Image) -> int:
    turn = photo.getexif().get(ExifTags.Base.Orientation, 1)
    return turn if turn in range(1, 9) else 1


def loaded(image: Photo) -> np.ndarray:
    """The pixels of an array or of a photo's path."""
    return as_image(image) if isinstance(image, np.ndarray) else read_image(image)


def _open(path: Path) -> Image.Image:
    with path.open("rb") as file:
        start = file.read(12)
    if not start:
        raise InputError("the file is empty")
    if start[4:8] == b"ftyp":  # HEIC, whatever its extension; the plug-in is too slow to import for every photo
        import pillow_heif

        pillow_heif.register_heif_opener()
    try:
        photo = Image.open(path)
    except UnidentifiedImageError:
        raise InputError("not an image, or a damaged one") from None
    except Image.DecompressionBombError:
        raise InputError(f"the image is over the limit of {MAX_PIXELS // 10**6} megapixels") from None
    try:
        check_size(photo.size)
    except InputError:
        photo.close()
        raise
    return photo


def _to_srgb(photo: Image.Image) -> Image.Image:
    profile = photo.info.get("icc_profile")
    if photo.mode.startswith("I"):  # 16-bit grey, which Pillow's own conversion clips
        photo = Image.fromarray(np.rint(np.asarray(photo).clip(0, 65535) / 257).astype(np.uint8))
    elif photo.mode == "F":
        levels = np.asarray(photo)
        photo = Image.fromarray(np.rint(levels * (255 if levels.max() <= 1 else 1)).clip(0, 255).astype(np.uint8))
    alpha = photo.convert("RGBA").getchannel("A") if photo.has_transparency_data else None
    if profile:
        photo = _apply_profile(photo, profile)
    photo = photo if photo.mode == "RGB" else photo.convert("RGB")
    return photo if alpha is None else Image.composite(photo, Image.new("RGB", photo.size, "white"), alpha)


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


def as_image(image: np.ndarray) -> np.ndarray:
    """Check that `image` is `uint8` RGB, or grey, which is repeated into three channels."""
    image = np.asarray(image)
    if image.dtype != np.uint8 or not image.size or not (image.ndim == 2 or image.shape[2:] == (3,)):
        raise InputError(f"an image must be uint8 with shape (H, W, 3), not {image.dtype} with shape {image.shape}")
    return np.ascontiguousarray(image) if image.ndim == 3 else np.dstack([image] * 3)


def to_uint8(image: np.ndarray) -> np.ndarray:
    """Round and clip levels on the 0 to 255 scale."""
    return image if image.dtype == np.uint8 else np.rint(image).clip(0, 255).astype(np.uint8)


def write_image(path: str | Path, image: np.ndarray) -> None:
    """Save grey, RGB or RGBA levels from 0 to 255, in the format of the extension and with no metadata."""
    with staged_image(path, image):
        pass


@contextmanager
def staged_image(path: str | Path, image: np.ndarray) -> Iterator[Path]:
    """`write_image`, where the file appears only if the block succeeds. The block is given its draft."""
    suffix = Path(path).suffix.lower()
    with blame(path):
        check_choice("image extension", suffix, WRITABLE)
        content = encode_image(image, suffix)
    with staged(path) as draft:
        draft.write_bytes(content)
        yield draft


def encode_image(image: np.ndarray, suffix: str) -> bytes:
    """The bytes of an image file. OpenCV's PNG encoder is several times as fast as Pillow's."""
    image = to_uint8(image)
    if image.ndim == 3:
        image = cv2.cvtColor(image, cv2.COLOR_RGB2BGR if image.shape[2] == 3 else cv2.COLOR_RGBA2BGRA)
    done, content = cv2.imencode(suffix, image)
    if not done:
        raise InputError(f"an image of {image.shape[1]}x{image.shape[0]} pixels does not fit the {suffix} format")
    return content.tobytes()


def photos_in(*paths: str | Path, suffixes: set[str] = READABLE, out: Path | None = None) -> list[Path]:
    """The files given, and the photos at any depth in the folders given. A folder with none is an error.

    A folder's overlays are left out, and so is what an earlier run left at `out`, if that lies within the folder.
    """
    found = []
    for path in map(Path, paths):
        if not path.is_dir():
            found.append(path)
            continue
        inside = [file for file in files_in(path, suffixes) if not file.stem.lower().endswith(OVERLAY)]
        if out and out.exists() and not path.resolve().is_relative_to(out.resolve()):
            inside = _without_results(inside, out)
        if not inside:
            raise InputError(f"{path}: the folder holds no photos")
        found += inside
    return found


def _without_results(files: list[Path], out: Path) -> list[Path]:
    """A person's photo that a result might replace stays among the inputs, where `check_outputs` protects it."""
    place = out.resolve()
    within = {file for file in files if file.resolve().is_relative_to(place)}
    other_stems = {file.stem for file in files if file not in within}

    def is_result(file: Path) -> bool:
        if out.is_dir():
            return file.stem not in other_stems or is_made(file)
        return is_made(file) or _is_animation(file)

    return [file for file in files if not (file in within and is_result(file))]


def _is_animation(path: Path) -> bool:
    with blame(path, ValueError, SyntaxError, EOFError), _open(path) as picture:
        return picture.format in ("GIF", "WEBP") and getattr(picture, "is_animated", False)


def check_size(size: tuple[int, int]) -> None:
    """Refuse a canvas `(width, height)` that is empty or too large."""
    if min(size) < 1 or max(size) > MAX_SIDE or size[0] * size[1] > MAX_PIXELS:
        limit = f"{MAX_PIXELS // 10**6} megapixels and {MAX_SIDE:,} pixels a side"
        raise InputError(f"a size of {size[0]}x{size[1]} is empty or over the limit of {limit}")
