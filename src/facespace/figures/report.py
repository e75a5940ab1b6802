"""The sections of all stages as one page that needs no other file."""

import base64
import mimetypes
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader
from PIL import Image

from facespace.figures.terms import TERMS, terms_in
from facespace.figures.wording import heading, plain_number
from facespace.formats.files import read_json


def render_report(folders: Sequence[Path], profile: str, recipe: str) -> str:
    """The HTML of the sections in `folders`, in that order, after a table of their headlines."""
    sections = [_load(folder) for folder in folders]
    headlines = [row | {"id": section["id"]} for section in sections for row in section["headlines"]]
    variants = {name: source["variant"] for section in sections for name, source in section["sources"].items()}
    environment = Environment(loader=PackageLoader("facespace.figures", "page"), autoescape=True, trim_blocks=True)
    environment.filters |= {"heading": heading, "number": _cell}
    return environment.get_template("report.html").render(
        sections=sections,
        headlines=headlines,
        headline_terms=terms_in(
            " ".join(f"{row['purpose']}. {row['measure']}. {row['against']}." for row in headlines)
        ),
        meanings=TERMS,
        profile=profile,
        recipe=recipe,
        synthetic="synthetic" in variants.values(),
        reduced=[name for name, variant in variants.items() if variant == "reduced"],
    )


def _load(folder: Path) -> dict[str, Any]:
    """A section with its files' contents, and with each term on the item that first uses it."""
    section, explained = read_json(folder / "section.json"), set[str]()
    for item in section["items"]:
        item["terms"] = [term for term in terms_in(". ".join(_words(item))) if term not in explained]
        explained.update(item["terms"])
        if "file" in item:
            item |= _embedded(folder / item["file"], item["kind"])
    return section | {"id": folder.name}


def _words(item: dict[str, Any]) -> Iterable[str]:
    return [item["caption"], *item.get("rows", ()), *map(heading, item.get("columns", ()))]


def _embedded(path: Path, kind: str) -> dict[str, Any]:
    if kind == "page":
        return {"html": path.read_text("utf-8")}
    uri = f"data:{mimetypes.guess_type(path)[0]};base64,{base64.b64encode(path.read_bytes()).decode()}"
    if kind != "image":
        return {"uri": uri}
    with Image.open(path) as image:
        return {"uri": uri, "width": image.width, "height": image.height}


def _cell(value: float | None) -> str:
    return "\N{EN DASH}" if value is None else plain_number(value)
