"""`facespace chernoff`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from facespace.cli import options, tables
from facespace.cli.batch import check_outputs, tell
from facespace.errors import InputError, blame


def chernoff(
    table: Annotated[Path, Argument(help="CSV, TSV, xlsx, Parquet or .npy.", show_default=False)],
    out: Annotated[Path, Option(metavar="X.html|X.svg|X.png|X.pdf", help="The gallery to write.")],
    label: options.Label = None,
    group: Annotated[str | None, Option(metavar="COLUMN", help="The column that colours the faces.")] = None,
    mapping: Annotated[str, Option(metavar="calibrated|clipped|normal|raw", help="From rows to faces.")] = "calibrated",
    weight: Annotated[list[str] | None, Option(metavar="COLUMN=W", help="Scale an effect; 0 leaves it out.")] = None,
    assign: Annotated[list[str] | None, Option(metavar="COLUMN=FEATURE", help="Such as price='jaw width'.")] = None,
    header: tables.Header = None,
    separator: tables.Separator = None,
    decimal: tables.Decimal = None,
    save: Annotated[Path | None, Option(metavar="M.npz", help="Also save the fitted mapping.")] = None,
    load: Annotated[Path | None, Option(metavar="M.npz", help="Draw on a saved mapping's scale.")] = None,
    across: Annotated[int | None, Option(min=2, max=200, help="Faces in a row of a picture.")] = None,
    legend: Annotated[bool, Option(help="Put the legend under a picture.")] = True,
) -> None:
    """Draw each row of a table as a face."""
    from dataclasses import replace

    from facespace.chernoff import outputs
    from facespace.chernoff.faces import ChernoffFaces
    from facespace.formats.tables import find_column

    check_outputs([out], [table, load], outputs.MAX_FACES)
    check_outputs([save] if save else [], [table, load], [".npz"])
    if load and (weight or assign or mapping != "calibrated"):
        raise InputError("a saved mapping has its own --mapping, --weight and --assign")
    weights = {name: options.number(w, "--weight") for name, w in options.pairs(weight, "COLUMN=W", "--weight").items()}
    features = options.pairs(assign, "COLUMN=FEATURE", "--assign")
    rows = tables.read(table, header, separator)
    with blame(table):
        if load:
            asked = {"label": label, "group": group}
            named = {role: find_column(rows.columns, name) for role, name in asked.items() if name}
            faces = replace(ChernoffFaces.load(load), **named)  # type: ignore[arg-type]
        else:
            faces = ChernoffFaces.fit(
                rows, mapping, label=label, group=group, weights=weights, assign=features, decimal=decimal
            )
        drawing = faces.drawing(rows, table.stem, decimal)
    for note in drawing.notes:
        tell(note)
    outputs.write(drawing, out, legend, across)
    if save:
        faces.save(save)
    tell(f"{len(rows)} faces written to {out}")
