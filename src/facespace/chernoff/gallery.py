"""The interactive gallery: one HTML file that draws its faces in the browser, from the rows' values."""

import hashlib
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader

from facespace.chernoff import strokes
from facespace.chernoff.anatomy import STOPS
from facespace.chernoff.drawing import Drawing
from facespace.chernoff.legend import TOGETHER, LegendEntry
from facespace.chernoff.mappings import LIMIT, FaceMapping


def to_html(drawing: Drawing) -> str:
    """The page. Users' text travels as JSON and is only ever set as text."""
    colours = [*drawing.group_colours.values(), strokes.PLAIN]
    data = _table(drawing) | _mapping(drawing.mapping) | _pen(drawing.mapping.style, colours)
    environment = Environment(loader=PackageLoader("facespace.chernoff", "page"), autoescape=True)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment.get_template("gallery.html").render(drawing=drawing, data=data, together=TOGETHER)


def _listed(values: np.ndarray) -> list[Any]:
    """JSON has null for what is missing or unbounded."""
    return np.where(np.isfinite(values), values, None).tolist()  # type: ignore[call-overload]


def _table(drawing: Drawing) -> dict[str, Any]:
    """The rows, and how their values become the mapping's inputs."""
    columns = drawing.columns

    def entries(legend: list[LegendEntry]) -> list[dict[str, Any]]:
        return [vars(entry) | {"inputs": entry.inputs.round(4).tolist()} for entry in legend]

    return {
        "digest": hashlib.sha256(drawing.values.tobytes()).hexdigest(),
        "labels": drawing.labels,
        "groups": drawing.groups.tolist(),
        "groupNames": list(drawing.group_colours),
        "values": _listed(drawing.values),
        "scales": {name: _listed(entry) for name, entry in vars(columns.scales).items()},
        "mix": columns.mix.tolist(),
        "raw": drawing.mapping.kind == "raw" and not columns.reduced,
        "columns": entries(drawing.column_entries()),
        "components": entries(drawing.component_entries()),
    }


def _mapping(mapping: FaceMapping) -> dict[str, Any]:
    """How inputs become points."""
    calibrated = mapping.kind == "calibrated"
    return {
        "base": mapping.base.round(5).ravel().tolist(),
        "effects": mapping.effects.round(6).reshape(len(mapping.effects), -1).tolist(),
        "limit": LIMIT if calibrated or mapping.kind == "clipped" else None,
        "eases": calibrated,
        "stops": STOPS if calibrated else [],
    }


def _pen(style: strokes.Style, colours: list[str]) -> dict[str, Any]:
    """How points become a drawing."""
    pen, parts = strokes.pen(style)
    fills = [[] if part.fill is None else [strokes.rgb(colour, part.fill) for colour in colours] for part in parts]
    return {
        "pen": [[[int(at), round(row[at].real, 5), round(row[at].imag, 5)] for at in row.nonzero()[0]] for row in pen],
        "strokes": [vars(part) | {"fills": fill} for part, fill in zip(parts, fills, strict=True)],
        "colours": colours,
        "view": strokes.VIEW,
        "ink": strokes.INK,
    }
