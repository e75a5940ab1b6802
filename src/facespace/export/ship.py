"""`make weights`: copy a workspace's exported models into the package."""

import shutil
import sys
from pathlib import Path

from facespace.chernoff import faces, space
from facespace.errors import InputError
from facespace.formats import saved
from facespace.formats.files import staged
from facespace.formats.onnx_model import OnnxModel
from facespace.landmarks import shipped

MAX_BYTES = 35_000_000


def ship(models: Path) -> None:
    """Copy all four models from a workspace's `models/`, or none of them."""
    kinds = dict.fromkeys(shipped.LANDMARK_MODELS, "landmarks") | {"finder": "finder"}
    copies = {models / name / "model.onnx": shipped.FOLDER / f"{name}.onnx" for name in kinds}
    headers = {path: OnnxModel(path, kinds[path.parent.name]).header for path in copies}
    decoder = models / "autoencoder/model.npz"
    copies[decoder], headers[decoder] = faces.DECODER, saved.load(decoder, space.KIND)[0]
    for path, header in headers.items():
        if header["source"]["variant"] == "synthetic":
            raise InputError(f"{path}: it was trained on the demo's synthetic data; run `make full` first")
    if sum(path.stat().st_size for path in copies) > MAX_BYTES:
        raise InputError(f"{models}: the models are over the package's limit of {MAX_BYTES // 10**6} MB")
    for source, target in copies.items():
        with staged(target) as draft:
            shutil.copyfile(source, draft)


if __name__ == "__main__":
    try:
        ship(Path(sys.argv[1]))
    except InputError as error:
        sys.exit(f"error: {error}")
