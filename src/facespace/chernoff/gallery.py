"""The interactive gallery: one HTML file that draws its faces in the browser, from the rows' values."""

import numpy as np
from jinja2 import Environment, PackageLoader

from facespace.chernoff import strokes
from facespace.chernoff.anatomy import STOPS
from facespace.chernoff.drawing import Drawing
from facespace.chernoff.mappings import LIMIT


def to_html(drawing: Drawing) -> str:
    """The page. Users' text travels as JSON and is only ever set as text."""
    mapping, (pen, parts) = drawing.mapping, strokes.pen(drawing.mapping.style)
    colours = [*drawing.group_colours.values(), strokes.PLAIN]
    calibrated = mapping.kind == "calibrated"
    data = {
        "labels": drawing.labels,
        "groups": drawing.groups.tolist(),
        "colours": colours,
        "columns": drawing.columns.names,
        "values": np.where(np.isnan(drawing.values), None, drawing.values).tolist(),  # type: ignore[call-overload]
        "inputs": drawing.inputs.round(4).tolist(),
        "axes": drawing.axes(),
        "base": mapping.base.round(5).ravel().tolist(),
        "effects": mapping.effects.round(6).reshape(len(mapping.effects), -1).tolist(),
        "limit": LIMIT if calibrated or mapping.kind == "clipped" else None,
        "eases": calibrated,
        "stops": STOPS if calibrated else [],
        "pen": [[[int(at), round(row[at].real, 5), round(row[at].imag, 5)] for at in row.nonzero()[0]] for row in pen],
        "strokes": [
            vars(s) | {"fills": [] if s.fill is None else [strokes.rgb(c, s.fill) for c in colours]} for s in parts
        ],
        "view": strokes.VIEW,
        "ink": strokes.INK,
    }
    environment = Environment(loader=PackageLoader("facespace.chernoff", "page"), autoescape=True)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment.get_template("gallery.html").render(drawing=drawing, data=data)
