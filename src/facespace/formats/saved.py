"""Saved models: an `.npz` of plain arrays with a JSON header that gives the kind and the format version."""

import json
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from facespace.errors import InputError, blame
from facespace.formats.files import staged

VERSION = 1
LATER_VERSIONS = {"a Chernoff mapping": 2}  # kinds whose format has moved on; their readers open the earlier ones
HEADER_KEY = "facespace"  # of the same header, in an ONNX or safetensors file's metadata
MAX_BYTES = 16 * 2**30


def save(path: str | Path, kind: str, header: dict[str, Any], **arrays: np.ndarray) -> None:
    """Write arrays and a header of JSON values."""
    text = json.dumps({"kind": kind, "version": LATER_VERSIONS.get(kind, VERSION)} | header)
    with staged(path) as draft, draft.open("wb") as file:
        np.savez(file, allow_pickle=False, header=np.frombuffer(text.encode(), np.uint8), **arrays)


def check_header(header: dict[str, Any], *kinds: str) -> None:
    """Refuse a model of another kind, or one from a later release."""
    if header["kind"] not in kinds:
        raise InputError(f"the file holds {header['kind']}, not {' or '.join(kinds)}")
    if header["version"] > LATER_VERSIONS.get(header["kind"], VERSION):
        raise InputError(f"format version {header['version']} needs a newer facespace")


def load(path: str | Path, *kinds: str) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """The header and arrays of a file of one of `kinds`. No code in the file can run."""
    with blame(path):
        try:
            with zipfile.ZipFile(path) as archive:
                if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                    raise InputError(f"the model unpacks to over the limit of {MAX_BYTES >> 30} GiB")
            with np.load(path, allow_pickle=False) as content:
                header = json.loads(content["header"].tobytes())
                check_header(header, *kinds)
                return header, {name: content[name] for name in content.files if name != "header"}
        except InputError:
            raise
        except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, TypeError, EOFError):
            raise InputError("not a facespace model, or a damaged one") from None
