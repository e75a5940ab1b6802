"""The MLflow flavour of an exported network. MLflow stores this file as the model's code, in place of a pickle."""

from typing import Any

import numpy as np
from mlflow.models import set_model
from mlflow.pyfunc import PythonModel


class Exported(PythonModel):
    """Landmarks: an image to points `(faces, N, 2)`. Finder: an image to regions. Autoencoder: shapes to shapes."""

    def load_context(self, context: Any) -> None:
        self.path, self.kind = context.artifacts["model"], context.model_config["kind"]

    def predict(self, context: Any, model_input: np.ndarray, params: Any = None) -> np.ndarray:
        from facespace.chernoff.space import ShapeSpace
        from facespace.landmarks.find import SMALLEST_FACE, face_finder
        from facespace.landmarks.proposer import Proposer

        if self.kind == "landmarks":
            finder = face_finder(self.path)
            points = [face.points for face in finder.find(model_input)]
            return np.reshape(points, (-1, finder.model.scheme.count, 2))
        if self.kind == "finder":
            return Proposer(self.path).regions(model_input, SMALLEST_FACE)
        space = ShapeSpace.load(self.path)
        return space.decode(space.encode(model_input))


set_model(Exported())
