"""The geometry of a made-up face: a few curves on a rounded head, from which every scheme takes its points."""

from dataclasses import dataclass

import numpy as np

# Each measurement's mean and standard deviation over people, in face widths.
BUILD = {
    "width": (0.5, 0.025),
    "chin": (0.72, 0.04),
    "jaw": (0.82, 0.09),
    "eye_x": (0.215, 0.014),
    "eye_width": (0.092, 0.008),
    "eye_open": (0.036, 0.006),
    "eye_tilt": (0.0, 0.006),
    "brow_y": (-0.13, 0.017),
    "brow_arch": (0.028, 0.01),
    "brow_tilt": (0.0, 0.014),
    "brow_thick": (0.019, 0.004),
    "nose_y": (0.27, 0.02),
    "nose_width": (0.105, 0.012),
    "mouth_y": (0.42, 0.015),
    "mouth_width": (0.165, 0.018),
    "lip": (0.04, 0.007),
}


def _open(count: int, start: float = 0, stop: float = 1) -> np.ndarray:
    return np.linspace(start, stop, count)


def _closed(count: int) -> np.ndarray:
    return np.arange(count) / count


# Which places along which curves are a scheme's points. Loops start at their left, or a feature's inner, end.
SAMPLING = {
    "ibug68": [
        ("jaw", _open(17)), ("left_brow", _open(5, 0.45, 0.05)), ("right_brow", _open(5, 0.05, 0.45)),
        ("bridge", _open(4)), ("nose", _open(5, 0.38, 0.62)), ("left_eye", 0.5 - _closed(6)), ("right_eye", _closed(6)),
        ("lips", _closed(12)), ("opening", _closed(8)),
    ],
    "imm58": [
        ("jaw", _open(13, 0.12, 0.88)), ("right_eye", 0.5 - _closed(8)), ("left_eye", 0.5 - _closed(8)),
        ("right_brow", _open(5, 0, 0.5)), ("left_brow", _open(5, 0, 0.5)), ("lips", _closed(8)), ("nose", _open(11)),
    ],
    "fei46": [
        ("nose", np.array([0.42, 0.58])), ("lips", np.array([0, 0.2, 0.25, 0.3, 0.5, 0.68, 0.82])),
        ("left_eye", 0.5 - _closed(4)), ("right_eye", _closed(4)), ("jaw", _open(13)), ("left_brow", _open(4, 0.5, 0)),
        ("right_brow", _open(4, 0, 0.5)), ("nose", np.array([0, 0.12, 0.24, 0.34, 0.66, 0.76, 0.88, 1])),
    ],
    "helen194": [
        ("jaw", _open(41, 0.05, 0.95)), ("nose", _open(17, 0.15, 0.85)), ("lips", _closed(28) + 1 / 56),
        ("opening", _closed(28) + 1 / 56), ("right_eye", _closed(20)), ("left_eye", _closed(20)),
        ("right_brow", _closed(20)), ("left_brow", _closed(20)),
    ],
}  # fmt: skip


@dataclass(frozen=True)
class Head:
    """A person's `build` in a pose. The eyes are at y = 0, and `turn` and `nod` are in radians."""

    build: dict[str, float]
    smile: float = 0.0
    turn: float = 0.0
    nod: float = 0.0

    @staticmethod
    def random_build(random: np.random.Generator) -> dict[str, float]:
        """A new person's measurements."""
        return {name: mean + spread * float(np.clip(random.normal(), -2, 2)) for name, (mean, spread) in BUILD.items()}

    def points(self, scheme: str) -> np.ndarray:
        """The points `(N, 2)` of a built-in scheme."""
        return np.vstack([self.curve(name, along) for name, along in SAMPLING[scheme]])

    def curve(self, name: str, along: np.ndarray) -> np.ndarray:
        """Places `(N, 2)` from 0 to 1 along a named curve."""
        b, side = self.build, -1 if name.startswith("left") else 1
        across, up = -np.cos(2 * np.pi * along), np.sin(2 * np.pi * along)
        stands_out: np.ndarray | float = 0.0
        if name == "jaw":
            x, drop = -np.cos(np.pi * along), np.sin(np.pi * along).clip(0)
            x, y = b["width"] * np.sign(x) * np.abs(x) ** b["jaw"], (b["chin"] + 0.03 * self.smile) * drop
            return self.project(x, y, 0.25 * drop**3)
        if name.endswith("eye"):
            x = side * (b["eye_x"] + b["eye_width"] * across)
            lid = b["eye_open"] * np.where(up > 0, 1.1, 0.8 - 0.4 * self.smile)
            y = -lid * up * np.abs(up) ** 0.5 - b["eye_tilt"] * across
        elif name.endswith("brow"):
            x = side * (b["eye_x"] + 0.015 + 0.135 * across)
            y = b["brow_y"] + b["brow_arch"] * (across**2 - 0.6) - b["brow_tilt"] * across
            y -= b["brow_thick"] * up * (1 - 0.35 * across)
        elif name == "bridge":
            x, y, stands_out = 0 * along, (b["nose_y"] - 0.06) * along, 0.02 + 0.14 * along
        elif name == "nose":
            height, knots = 1 - np.abs(2 * along - 1), [0, 0.3, 0.5, 0.62, 0.75, 0.88, 1]
            wide = b["nose_width"] * (1 + 0.12 * self.smile)
            x = np.sign(along - 0.5) * wide * np.interp(height, knots, [0.5, 0.6, 0.92, 1, 0.8, 0.4, 0])
            y = b["nose_y"] * np.interp(height, knots, [0, 0.45, 0.72, 0.85, 0.95, 0.97, 1])
            stands_out = 0.08 * height**2
        else:
            outer = name == "lips"
            x = b["mouth_width"] * (1 + 0.3 * self.smile) * across * (1 if outer else 0.88)
            thick = outer * b["lip"] * np.where(up > 0, 0.9 - 0.3 * np.exp(-30 * across**2), 1.15)
            gap = 0.003 + self.smile * np.where(up > 0, 0.008, 0.06)
            y = b["mouth_y"] - 0.045 * self.smile * across**2 - (thick + gap) * up * np.abs(up) ** 0.4
        return self.project(x, y, 0.34 - 0.9 * x**2 + stands_out)

    def project(self, x: np.ndarray, y: np.ndarray, depth: np.ndarray | float) -> np.ndarray:
        """Where places on the head, `depth` toward the camera, appear in this pose."""
        return np.column_stack([x * np.cos(self.turn) + depth * np.sin(self.turn), y + depth * np.sin(self.nod)])
