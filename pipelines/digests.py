"""Refuse settings that are out of date, and write a digest of the library code behind each stage and each model."""

import sys
from pathlib import Path

from facespace.formats.files import write_text
from facespace.workspace.code import code_digest, imports_of, targets_in
from facespace.workspace.settings import conf_digest, stage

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
        from facespace.datasets.own import inputs_digest  # slow to import

        own = params["own"]
        write_text(out / "own_data", inputs_digest(own["dataset"]["path"], own["dataset"]["scheme"], own["start_from"]))
