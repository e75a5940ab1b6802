"""OpenCV's YuNet as a proposer of faces, for crowds and very small faces."""

import threading
from pathlib import Path

import cv2
import numpy as np
from platformdirs import user_cache_path

from facespace.geometry.regions import region_of_box
from facespace.geometry.resample import resize
from facespace.workspace.download import obtain

FILE = "face_detection_yunet_2023mar.onnx"
ADDRESS = f"https://huggingface.co/opencv/face_detection_yunet/resolve/main/{FILE}"
SHA256 = "8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4"
SMALLEST, LARGEST = 12, 400  # the faces that it sees well, in its own pixels


class Yunet:
    """Has the same `regions` as a `Proposer`. Without a `path`, the model is downloaded once and verified."""

    def __init__(self, path: Path | None = None) -> None:
        path = path or obtain(FILE, ADDRESS, user_cache_path("facespace"), SHA256)
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_ERROR)
        self.network, self.lock = cv2.FaceDetectorYN.create(str(path), "", (320, 320)), threading.Lock()

    def regions(self, image: np.ndarray, smallest: float, threshold: float = 0.6) -> np.ndarray:
        """Rows `(x, y, side, angle, score)`, for faces from half of `smallest` pixels up; a face may come twice."""
        factors = [min(1, 2 * SMALLEST / smallest)]
        while factors[-1] * min(image.shape[:2]) > 1.5 * LARGEST:
            factors.append(factors[-1] / 3)
        return np.vstack([self._scan(image, factor, threshold) for factor in factors])

    def _scan(self, image: np.ndarray, factor: float, threshold: float) -> np.ndarray:
        level = cv2.cvtColor(resize(image, factor)[0], cv2.COLOR_RGB2BGR)
        with self.lock:
            self.network.setInputSize(level.shape[1::-1])
            self.network.setScoreThreshold(threshold)
            faces = self.network.detect(level)[1]
        faces = np.empty((0, 15)) if faces is None else faces
        x, y, width, height, left_x, left_y, right_x, right_y = faces[:, :8].T / factor
        angle = np.arctan2(right_y - left_y, right_x - left_x)
        return np.column_stack([*region_of_box(x, y, width, height, angle), faces[:, 14]])
