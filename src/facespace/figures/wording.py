"""How scores' keys and numbers are written for a reader."""

import numpy as np

_WORDS = {
    "nme": "NME",
    "fr10": "FR@10",
    "auc10": "AUC@10",
    "fwhr": "fWHR",
    "mae": "MAE",
    "mse": "MSE",
    "rms": "RMS",
    "pca": "PCA",
    "sd": "SD",
    "train": "training",
    "val": "validation",
}


def heading(key: str) -> str:
    """`fr10_percent` as `FR@10 (%)`."""
    words = " ".join(_WORDS.get(word, word) for word in key.removesuffix("_percent").split("_"))
    return f"{words} (%)" if key.endswith("_percent") else words


def plain_number(value: float, digits: int = 3) -> str:
    """So many significant digits, and all before the point, with no exponent."""
    if abs(value) >= 10**digits:
        return f"{value:,.0f}"
    return np.format_float_positional(round(value, 12) + 0.0, digits, fractional=False, trim="-")
