"""Refuse settings that are out of date, and write a digest of the library code behind each stage and each model."""

import hashlib
import os
import sys
from pathlib import Path
from typing import Any

from facespace.formats.files import digest, write_text
from facespace.workspace.code import code_digest, imports_of, targets_in
from facespace.workspace.root import workspace_root
from facespace.workspace.settings import conf_digest, stage


def own_digest(own: dict[str, Any]) -> str:
    """The user's photos, labels, scheme and starting model, which may all lie outside the workspace."""
    from facespace.formats.labelled import read_labelled
    from facespace.landmarks.shipped import model_path

    faces, faults = read_labelled(source := workspace_root() / own["dataset"]["path"])
    files = {photo for photo, _ in faces} | {workspace_root() / str(own["dataset"]["scheme"])}
    files |= {model_path(own["start_from"])} if own["start_from"] else set()
    listing = [(os.path.relpath(photo, source), points.tolist()) for photo, points in faces]
    labels = hashlib.sha256(repr(listing).encode()).hexdigest()
    return f"{digest(filter(Path.is_file, files))} {labels} {len(faults)}"


with stage() as (params, (out,)):
    if params["conf_digest"] != f"conf-{conf_digest(Path())}":
        profile = params["profile"]["name"]
        sys.exit(f"conf/ has changed since params.yaml was written. Run `facespace configure profile={profile}` first.")

    for script in Path(__file__).parent.glob("*.py"):
        write_text(out / "stage" / script.stem, code_digest(imports_of(script)))
    for name, section in params.items():
        if targets := list(targets_in(section)):
            write_text(out / "model" / name, code_digest(targets))
    if params["own_data"]:
        write_text(out / "own_data", own_digest(params["own"]))
