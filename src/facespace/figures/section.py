"""A stage's part of the report: a folder of figures with a `section.json` that says what each is."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from PIL import Image

from facespace.figures.canvas import save_figure
from facespace.formats.files import write_json, write_text
from facespace.formats.images import write_image
from facespace.formats.video import write_video

VERSION = 2
Table = Mapping[str, Mapping[str, float]]


@dataclass(frozen=True)
class Headline:
    """A model's or a method's one score, beside its baseline's. They are NaN if the data was missing."""

    name: str
    purpose: str
    measure: str
    against: str  # what the baseline is
    score: float = math.nan
    baseline: float = math.nan
    higher_is_better: bool = False


class Section:
    """Collects text, figures and tables. `sources` holds the record of each data set behind them, by its name."""

    def __init__(self, folder: Path, title: str, sources: Mapping[str, Mapping[str, Any]]) -> None:
        self.folder, self.title, self.sources = folder, title, dict(sources)
        self.items: list[dict[str, Any]] = []
        self.tables: dict[str, Table] = {}
        self.headlines: list[Headline] = []

    @property
    def synthetic(self) -> bool:
        """Whether any of the data was drawn by facespace."""
        return any(source["variant"] == "synthetic" for source in self.sources.values())

    def has(self, name: str) -> bool:
        """Whether that data set is there. The report names one that is not."""
        return self.sources[name]["variant"] != "missing"

    def is_real(self, name: str) -> bool:
        """Whether that data set is there and is no stand-in."""
        return self.sources[name]["variant"] not in ("missing", "synthetic")

    def worded(self, name: str, real: str, synthetic: str) -> str:
        """The words that are true of that data set."""
        return synthetic if self.sources[name]["variant"] == "synthetic" else real

    def say(self, text: str) -> None:
        """Add a paragraph."""
        self.items.append({"kind": "text", "caption": text})

    def figure(self, name: str, figure: Figure, caption: str, synthetic: bool | None = None) -> None:
        """Add a figure. It is stamped when the section's data is synthetic, unless `synthetic` says otherwise."""
        save_figure(figure, self.folder / name, self.synthetic if synthetic is None else synthetic)
        self.items.append({"kind": "image", "file": name, "caption": caption})

    def image(self, name: str, image: np.ndarray, caption: str) -> None:
        """Add a picture as it is."""
        write_image(self.folder / name, image)
        self.items.append({"kind": "image", "file": name, "caption": caption})

    def copy(self, name: str, path: Path, caption: str) -> None:
        """Add a figure that another stage drew."""
        with Image.open(path) as figure:
            self.image(name, np.asarray(figure.convert("RGB")), caption)

    def video(self, name: str, frames: Iterable[np.ndarray], fps: float, caption: str) -> None:
        """Add an MP4."""
        write_video(self.folder / name, frames, fps)
        self.items.append({"kind": "video", "file": name, "caption": caption})

    def page(self, name: str, html: str, caption: str) -> None:
        """Add a whole page, shown in a frame."""
        write_text(self.folder / name, html)
        self.items.append({"kind": "page", "file": name, "caption": caption})

    def sliders(self, name: str, face: np.ndarray, steps: np.ndarray, caption: str) -> None:
        """Add a face with one slider for each of `steps`, the changes that one standard deviation makes."""
        write_image(self.folder / name, np.vstack([face, *(128 + steps)]))
        self.items.append({"kind": "sliders", "file": name, "count": len(steps), "caption": caption})

    def table(self, name: str, rows: Table, caption: str) -> None:
        """Add a table, which a program can find by its `name` in `section.json`."""
        self.tables[name] = rows
        plain = {key: {column: _plain(value) for column, value in row.items()} for key, row in rows.items()}
        fullest_first = sorted(rows.values(), key=len, reverse=True)
        columns = list(dict.fromkeys(column for row in fullest_first for column in row))
        self.items.append({"kind": "table", "name": name, "columns": columns, "rows": plain, "caption": caption})

    def save(self, *metrics: Path) -> None:
        """Write the section and, for DVC, each headline as a file of one row."""
        rows = [asdict(h) | {"score": _plain(h.score), "baseline": _plain(h.baseline)} for h in self.headlines]
        content = {"title": self.title, "sources": self.sources, "headlines": rows, "items": self.items}
        write_json(self.folder / "section.json", {"version": VERSION} | content)
        for path, row in zip(metrics, rows, strict=True):
            write_json(path, {key: row[key] for key in ("measure", "score", "baseline")})


def _plain(value: float) -> float | None:
    """A number for JSON, which has no NaN."""
    return round(float(value), 4) if math.isfinite(value) else None
