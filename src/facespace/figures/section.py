"""A stage's part of the report: a folder of figures with a `section.json` that says what each is."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from PIL import Image

from facespace.figures.canvas import save_figure
from facespace.formats.files import write_json, write_text
from facespace.formats.images import write_image
from facespace.formats.video import write_video

Table = Mapping[str, Mapping[str, float]]


class Section:
    """Collects figures and tables. `sources` are the records of the data behind them."""

    def __init__(self, folder: Path, title: str, text: str, sources: Sequence[Mapping[str, Any]]) -> None:
        self.folder, self.synthetic = folder, any(source["variant"] == "synthetic" for source in sources)
        self.items: list[dict[str, Any]] = []
        self.content = {"title": title, "text": text, "sources": sources, "items": self.items}
        self.metrics: dict[str, Any] = {}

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
        """Add a table, which is also the stage's metrics under `name`."""
        self.metrics[name] = {key: {c: round(float(v), 4) for c, v in row.items()} for key, row in rows.items()}
        columns = list(dict.fromkeys(column for row in rows.values() for column in row))
        self.items.append({"kind": "table", "rows": self.metrics[name], "columns": columns, "caption": caption})

    def save(self, metrics: Path | None = None) -> None:
        """Write the section and, for DVC, its tables."""
        write_json(self.folder / "section.json", self.content)
        if metrics:
            write_json(metrics, self.metrics | {"data": "synthetic" if self.synthetic else "real"})
