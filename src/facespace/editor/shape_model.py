"""What is known of a scheme's shapes: their mean, and how the errors of a first placement go together.

Shapes here are in a standard frame, centred and upright, whose unit is the root-mean-square radius of the 68 points.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from facespace.formats import saved
from facespace.geometry.align import as_complex, invert, mean_shape, move, similarity
from facespace.geometry.schemes import Scheme, load_scheme

FOLDER = Path(__file__).with_name("shape_models")
KIND = "a shape model for the editor"
DETECTED = "ibug68"

RIDGE = 0.1  # the best of 0.03, 0.1 and 0.3 on London, with each face left out in turn
TAPER = 2.0  # errors this far apart keep half of their correlation, which is mostly chance; see `carrying`


def radius(points: np.ndarray) -> float:
    """The root-mean-square distance of points `(N, 2)` from their centre."""
    return max(float(np.sqrt(points.var(0).sum())), 1e-6)


def distances(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """From each of the points `a` to each of `b`. Importing SciPy's would delay the first page."""
    return np.abs(as_complex(a)[:, None] - as_complex(b))


def nearness(a: np.ndarray, b: np.ndarray, length: float) -> np.ndarray:
    """The Matérn 3/2 kernel `(A, B)` between points: 1 in one place, and about a half at `length`."""
    scaled = np.sqrt(3) * distances(a, b) / length
    return (1 + scaled) * np.exp(-scaled)


def for_coordinates(matrix: np.ndarray) -> np.ndarray:
    """A matrix over points as one over their coordinates, in which x and y take the same entry."""
    return np.kron(matrix, np.ones((2, 2)))


@dataclass(frozen=True, eq=False)
class ShapeModel:
    """`mean` is `(N, 2)`, and `errors` a covariance `(2N, 2N)` with a mean variance of 1.

    `regression` `(136, 2N)` predicts the points from the 68 detected ones. The model of those 68 has none.
    """

    mean: np.ndarray
    errors: np.ndarray
    regression: np.ndarray | None = None

    @classmethod
    def of_detections(cls, found: np.ndarray, truth: np.ndarray) -> "ShapeModel":
        """Fit to a network's points `(M, 68, 2)` and the labels of the same faces."""
        scheme, mean = load_scheme(DETECTED), mean_shape(truth)
        mean = (mean - mean.mean(0)) / radius(mean)
        mean = with_mirrors(mean[None], scheme).mean(0)
        found, truth = _standardised(found, truth, mean)
        return cls(mean, error_covariance(with_mirrors(truth - found, scheme), mean))

    @classmethod
    def from_detections(cls, found: np.ndarray, truth: np.ndarray, scheme: Scheme, base: "ShapeModel") -> "ShapeModel":
        """Fit to a network's points `(M, 68, 2)` and labels `(M, N, 2)` in another scheme. `base` is the 68's model."""
        found, truth = _standardised(found, truth, base.mean)
        found, truth = with_mirrors(found, load_scheme(DETECTED)), with_mirrors(truth, scheme)
        inputs = (found - found.mean(0)).reshape(len(found), -1)
        outputs = (truth - truth.mean(0)).reshape(len(truth), -1)
        solver = np.linalg.solve(inputs.T @ inputs + RIDGE * np.eye(inputs.shape[1]), inputs.T)
        regression = solver @ outputs
        leverage = np.diag(inputs @ solver)
        left_out = (outputs - inputs @ regression) / (1 - leverage[:, None])  # each face's error had it not been fitted
        mean = truth.mean(0) + ((base.mean - found.mean(0)).ravel() @ regression).reshape(-1, 2)
        return cls(mean, error_covariance(left_out, mean), regression)

    def predict(self, detected: np.ndarray, base: "ShapeModel") -> np.ndarray:
        """This scheme's points for a face with the 68 points `detected`."""
        frame = similarity(detected, base.mean)
        offsets = (move(frame, detected) - base.mean).ravel() @ self.regression
        return move(invert(frame), self.mean + offsets.reshape(-1, 2))

    def save(self, path: Path, source: dict[str, str]) -> None:
        """Write the model, with its data's `source`."""
        arrays: dict[str, np.ndarray] = {"mean": self.mean.astype(np.float32), "errors": self.errors.astype(np.float16)}
        if self.regression is not None:
            arrays["regression"] = self.regression.astype(np.float16)
        saved.save(path, KIND, {"source": source}, **arrays)


def _standardised(found: np.ndarray, truth: np.ndarray, mean: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    frames = [similarity(points, mean) for points in found]
    return np.array(list(map(move, frames, found))), np.array(list(map(move, frames, truth)))


def with_mirrors(shapes: np.ndarray, scheme: Scheme) -> np.ndarray:
    """Shapes or errors `(M, N, 2)`, followed by their mirror images about x = 0."""
    return np.concatenate([shapes, scheme.flip(shapes, width=1)])


def error_covariance(errors: np.ndarray, mean: np.ndarray) -> np.ndarray:
    """The covariance `(2N, 2N)` of errors `(M, N, 2)` on the shape `mean`, about zero and with a mean variance of 1."""
    rows = errors.reshape(len(errors), -1)
    rows = rows / np.sqrt((rows**2).mean(1, keepdims=True))  # so that a few gross failures do not decide it
    return rows.T @ rows / len(rows) * for_coordinates(nearness(mean, mean, TAPER))


def turned(covariance: np.ndarray, shape: np.ndarray, points: np.ndarray) -> np.ndarray:
    """The covariance of errors on `shape`, for the same shape when it is turned as `points` are."""
    turn = similarity(shape, points)[:, :2]
    turn, size = turn / np.hypot(*turn[0]), len(covariance)
    by_columns = (covariance.reshape(-1, 2) @ turn.T).reshape(size, size)
    return (by_columns.T.reshape(-1, 2) @ turn.T).reshape(size, size)


@cache
def _shipped() -> dict[tuple[str, int], ShapeModel]:
    models = {}
    for path in FOLDER.glob("*.npz"):
        arrays = {name: array.astype(float) for name, array in saved.load(path, KIND)[1].items()}
        models[path.stem, len(arrays["mean"])] = ShapeModel(**arrays)
    return models


def shipped_model(scheme: Scheme) -> ShapeModel | None:
    """The model that comes with the package for `scheme`, if there is one."""
    return _shipped().get((scheme.name, scheme.count))


@cache
def detected_model() -> tuple[Scheme, ShapeModel]:
    """The scheme of the 68 detected points, and its model."""
    scheme = load_scheme(DETECTED)
    return scheme, _shipped()[scheme.name, scheme.count]
