"""The weights that come with the package, and what the name of a model means."""

from importlib import import_module
from pathlib import Path

from facespace.errors import InputError

FOLDER = Path(__file__).with_name("weights")
LANDMARK_MODELS = ("accurate", "fast", "portrait")
MODEL_FOR_SCHEME = {"ibug68": "accurate", "frl189": "portrait"}
FINDER = FOLDER / "finder.onnx"
MLFLOW_ADDRESSES = ("runs:/", "models:/")


def model_path(model: str | Path) -> Path:
    """The file of a shipped model's name, of an MLflow address, or of a path to a model or to its folder."""
    if str(model).startswith(MLFLOW_ADDRESSES):
        return _from_mlflow(str(model))
    path = FOLDER / f"{model}.onnx" if model in LANDMARK_MODELS else Path(model)
    path = path / "model.onnx" if path.is_dir() else path
    if not path.is_file():
        raise InputError(f"{model}: no such model; give {', '.join(LANDMARK_MODELS)} or the path of an .onnx file")
    return path


def _from_mlflow(address: str) -> Path:
    try:
        registry = import_module("facespace.export.registry")  # by name, since only the train extra can import it
    except ImportError:
        raise InputError(f'{address}: an MLflow address needs the train extra, `pip install ".[train]"`') from None
    return registry.download(address)
