"""The weights that come with the package."""

from pathlib import Path

from facespace.errors import InputError

FOLDER = Path(__file__).with_name("weights")
LANDMARK_MODELS = ("accurate", "fast")
FINDER = FOLDER / "finder.onnx"


def model_path(model: str | Path) -> Path:
    """The file of a shipped model's name, or of a path to a model or to the folder that a training filled."""
    path = FOLDER / f"{model}.onnx" if model in LANDMARK_MODELS else Path(model)
    path = path / "model.onnx" if path.is_dir() else path
    if not path.is_file():
        raise InputError(f"{model}: no such model; give {', '.join(LANDMARK_MODELS)} or the path of an .onnx file")
    return path
