"""Learned Chernoff faces: one face for each row of a table."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from facespace.chernoff.calibration import calibrate
from facespace.chernoff.columns import Columns
from facespace.chernoff.drawing import Drawing
from facespace.chernoff.mappings import FaceMapping
from facespace.chernoff.scales import Scales
from facespace.chernoff.space import ShapeSpace
from facespace.chernoff.strokes import Style
from facespace.errors import InputError
from facespace.formats import saved
from facespace.formats.identifiers import name_column
from facespace.formats.tables import as_table, find_column

if TYPE_CHECKING:
    from matplotlib.axes import Axes

DECODER = Path(__file__).with_name("decoder.npz")
KIND = "a Chernoff mapping"
FIRST_STYLE = Style(brows=1.0, lips=0.6, crown=1.0)  # that of every mapping saved in version 1 of the format


@dataclass(frozen=True, eq=False)
class ChernoffFaces:
    """A fitted mapping from rows to faces. It holds all that it needs, so new rows are drawn on the same scale."""

    columns: Columns
    mapping: FaceMapping
    label: str | None = None
    group: str | None = None

    @classmethod
    def fit(
        cls,
        rows: Any,
        mapping: str = "calibrated",
        *,
        label: str | None = None,
        group: str | None = None,
        weights: Mapping[str, float] | None = None,
        assign: Mapping[str, str] | None = None,
        decimal: str | None = None,
        decoder: str | Path = DECODER,
    ) -> "ChernoffFaces":
        """Fit on a DataFrame or an array `(rows, columns)`, whose columns are then `column 1` and so on.

        `weights` scales a column's effect, and `assign` gives it a named feature such as `mouth opening`.
        """
        table, space = as_table(rows), ShapeSpace.load(decoder)
        label, group = (name and find_column(table.columns, name) for name in (label, group))
        if label is None and isinstance(table.index, pd.RangeIndex):
            label = name_column(table)
        skip = [name for name in {label, group} if name]
        limit = len(calibrate(space)[1] if mapping == "calibrated" else space.centre)
        columns = Columns.fit(table, skip, weights or {}, limit, decimal)
        if mixed := [name for name in assign or {} if name in columns.names and name not in columns.drawn]:
            raise InputError(f"{mixed[0]!r} is mixed into components; assign PC1 to {columns.drawn[-1]} instead")
        return cls(columns, FaceMapping.build(mapping, space, columns.drawn, assign or {}), label, group)

    @property
    def notes(self) -> list[str]:
        """Which columns were left out or rescaled, and what a reduction keeps."""
        return self.columns.notes

    @property
    def features(self) -> dict[str, str]:
        """What each column, or principal component, moves."""
        return dict(zip(self.columns.drawn, self.mapping.features, strict=True))

    @property
    def loadings(self) -> pd.DataFrame:
        """How far one standard deviation of each column (the rows) moves each of `features`, in its own."""
        return pd.DataFrame(self.columns.mix.T, self.columns.names, self.columns.drawn)

    def _read(self, rows: Any, decimal: str | None) -> tuple[pd.DataFrame, np.ndarray]:
        table, names = as_table(rows), self.columns.names
        if not isinstance(rows, pd.DataFrame) and table.shape[1] == len(names) and not np.asarray(rows).dtype.names:
            table = table.set_axis(names, axis=1)
        return table, self.columns.read(table, decimal)

    def points(self, rows: Any, decimal: str | None = None) -> np.ndarray:
        """The faces' points `(len(rows), 194, 2)`: about one unit wide, centred on 0, with y downward."""
        return self.mapping.points(self.columns.inputs(self._read(rows, decimal)[1], self.mapping.kind == "raw"))

    def drawing(self, rows: Any, title: str = "", decimal: str | None = None) -> Drawing:
        """The rows with their labels and colours, ready for any output."""
        table, values = self._read(rows, decimal)
        if not len(table):
            raise InputError("there are no rows to draw")
        return Drawing.of(self.columns, self.mapping, table, values, self.label, self.group, title)

    def write(
        self, rows: Any, path: str | Path, title: str = "", legend: bool = True, across: int | None = None
    ) -> None:
        """Save the faces as `.html`, or as `.svg`, `.png` or `.pdf` with `across` to a row."""
        from facespace.chernoff.outputs import write

        write(self.drawing(rows, title), Path(path), legend, across)

    def draw(self, rows: Any, ax: "Axes", across: int | None = None, legend: bool = False) -> None:
        """Fill a matplotlib axis with a grid of the faces, `across` to a row."""
        from facespace.chernoff.render import draw_sheet

        draw_sheet(self.drawing(rows).sheet(across, legend, notes=False), ax)

    def save(self, path: str | Path) -> None:
        """Write an `.npz`."""
        fields = vars(self.columns) | vars(self.mapping) | {"label": self.label, "group": self.group}
        fields |= vars(fields.pop("scales"))
        arrays = {name: value for name, value in fields.items() if isinstance(value, np.ndarray)}
        header = {name: value for name, value in fields.items() if name not in arrays}
        saved.save(path, KIND, {"fields": header}, **arrays)

    @classmethod
    def load(cls, path: str | Path) -> "ChernoffFaces":
        """Read what `save` wrote."""
        header, arrays = saved.load(path, KIND)
        fields = header["fields"] | arrays
        if "style" not in fields:  # version 1, whose scales are all plain
            zeros = np.zeros(len(fields["names"]))
            fields |= {"style": FIRST_STYLE, "origin": zeros, "unit": zeros, "cap": zeros + np.inf}

        def rebuilt(kind: type) -> Any:
            return kind(**{name: fields[name] for name in kind.__annotations__})

        fields |= {"style": Style(*fields["style"]), "scales": rebuilt(Scales)}
        return cls(rebuilt(Columns), rebuilt(FaceMapping), fields["label"], fields["group"])
