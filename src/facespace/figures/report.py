"""The sections of all stages as one page that needs no other file."""

import base64
import mimetypes
from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, PackageLoader

from facespace.formats.files import read_json


def render_report(folders: Sequence[Path], profile: str, recipe: str) -> str:
    """The HTML of the sections in `folders`, in that order."""
    sections = []
    for folder in folders:
        section = read_json(folder / "section.json")
        for item in section["items"]:
            if item["kind"] == "page":
                item["html"] = (folder / item["file"]).read_text("utf-8")
            elif "file" in item:
                content = base64.b64encode((folder / item["file"]).read_bytes()).decode()
                item["uri"] = f"data:{mimetypes.guess_type(item['file'])[0]};base64,{content}"
        sections.append(section | {"id": folder.name})
    synthetic = any(source["variant"] == "synthetic" for section in sections for source in section["sources"])
    template = Environment(loader=PackageLoader("facespace.figures", "page"), autoescape=True).get_template(
        "report.html"
    )
    return template.render(sections=sections, profile=profile, recipe=recipe, synthetic=synthetic)
