"""Photos in and out. In memory an image is an upright `uint8` sRGB array `(H, W, 3)`."""

import io
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from facespace.errors import InputError, blame, check_choice
from facespace.formats.colours import to_srgb
from facespace.formats.files import files_in, staged
from facespace.formats.ledger import is_made

Photo = np.ndarray | str | Path

MAX_PIXELS = 120_000_000
MAX_SIDE = 32_000  # OpenCV warps nothing larger
READABLE = {".jpg", ".jpeg", ".jfif", ".png", ".webp", ".tif", ".tiff", ".bmp", ".gif", ".heic", ".heif", ".avif"}
READABLE |= {".pgm", ".ppm"}
WRITABLE = (".png", ".jpg", ".jpeg", ".webp", ".tif", ".tiff", ".bmp")
PNG_METADATA = (b"eXIf", b"Raw profile type exif", b"XML:com.adobe.xmp")
COMPONENTS = ".components"  # ends the name of the folder of a face space's pictures
OVERLAY = ".overlay"  # ends the stem of a photo or video with its points drawn on

# MAX_PIXELS decides; Pillow's own warning starts below the size of a 108-megapixel phone photo.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


class Header(NamedTuple):
    """A photo's upright `(width, height)`, and the EXIF orientation from 1 to 8 that turns its stored pixels so."""

    size: tuple[int, int]
    orientation: int


def read_image(path: str | Path, shrink: int = 1) -> np.ndarray:
    """Decode a photo: turned as its EXIF says, converted to sRGB, and laid on white where it is transparent.

    A JPEG may come out up to `shrink` times smaller, which is much faster.
    """
    path = Path(path)
    with blame(path, ValueError, SyntaxError, EOFError, RuntimeError), _open(path) as photo:
        try:
            return _decoded(photo, path, shrink)
        except OSError:
            whole = _without_end_marker(path, shrink) if photo.format in ("JPEG", "MPO") else None
            if whole is None:
                raise
            return whole


def _decoded(photo: Image.Image, path: Path, shrink: int) -> np.ndarray:
    if shrink > 1:
        photo.draft(None, (max(1, photo.width // shrink), max(1, photo.height // shrink)))
    ImageOps.exif_transpose(photo, in_place=True)
    return np.array(to_srgb(photo, path))


def _without_end_marker(path: Path, shrink: int) -> np.ndarray | None:
    """A JPEG that lacks only its last two bytes, as some cameras' do. If pixels are missing, padding changes them."""
    content = path.read_bytes().removesuffix(b"\xff")
    try:
        first, second = (
            _decoded(Image.open(io.BytesIO(content + padding + b"\xff\xd9")), path, shrink)
            for padding in (b"", bytes(range(1, 255)))
        )
    except OSError:
        return None
    return first if np.array_equal(first, second) else None


def image_size(image: Photo) -> tuple[int, int]:
    """The upright `(width, height)` of an array, or of a photo without decoding it."""
    if isinstance(image, np.ndarray):
        return image.shape[1], image.shape[0]
    return read_header(Path(image)).size


def read_header(path: Path) -> Header:
    """What a photo's file says of it, without decoding it."""
    with blame(path, ValueError, SyntaxError), _open(path) as photo:
        # Pillow decodes a whole PNG to look for an orientation after its pixels, so first see if there can be one.
        content = path.read_bytes() if photo.format == "PNG" else None
        may_turn = content is None or any(mark in content for mark in PNG_METADATA)
        turn = photo.getexif().get(ExifTags.Base.Orientation, 1) if may_turn else 1
        turn = turn if turn in range(1, 9) else 1
        on_its_side = turn > 4 and photo.format != "TIFF"  # Pillow has already swapped a TIFF's sides
        return Header((photo.height, photo.width) if on_its_side else photo.size, turn)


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


def photos_in(*paths: str | Path, suffixes: set[str] = READABLE, out: str | Path | None = None) -> list[Path]:
    """The files given, and the photos at any depth in the folders given. A folder with none is an error.

    A folder's overlays and pictures of components are left out, and so is what an earlier run left at `out` in it.
    Where `out` is the folder itself, that is each `a.png` that facespace made beside an `a.jpg`.
    """
    found, out = [], Path(out) if out else None
    for path in map(Path, paths):
        if not path.is_dir():
            found.append(path)
            continue
        inside = [file for file in files_in(path, suffixes) if not _is_illustration(file)]
        if out and out.resolve() == path.resolve():
            stems = Counter(file.with_suffix("") for file in inside)
            inside = [file for file in inside if not (stems[file.with_suffix("")] > 1 and is_made(file))]
        elif out and out.exists() and not path.resolve().is_relative_to(out.resolve()):
            inside = _without_results(inside, out)
        if not inside:
            raise InputError(f"{path}: the folder holds no photos")
        found += inside
    return found


def _is_illustration(file: Path) -> bool:
    return file.stem.lower().endswith(OVERLAY) or file.parent.name.endswith(COMPONENTS)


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
