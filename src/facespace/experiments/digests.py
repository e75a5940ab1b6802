"""The pipeline's first stage. DVC cannot watch installed code or files outside the workspace, so it watches these."""

import json
import secrets
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from facespace.datasets.record import download_failed
from facespace.errors import InputError
from facespace.formats.files import digest, files_in, write_text
from facespace.landmarks import shipped
from facespace.training.folder import weights_file
from facespace.workspace.checks import check_keys, check_params, check_training
from facespace.workspace.code import Code, names_in
from facespace.workspace.plan import dataset_entry, is_stage_output, models_in, plan, settings_of
from facespace.workspace.root import workspace_root
from facespace.workspace.settings import conf_digest

OWN_DATA = "facespace.datasets.own.prepare_own"


def check_settings(params: dict[str, Any]) -> None:
    """Refuse a `params.yaml` that is out of date, or that holds a setting which nothing reads."""
    again = f"Run `facespace configure profile={params['profile']['name']}` first."
    if params["conf_digest"] != f"conf-{conf_digest(Path())}":
        raise InputError(f"conf/ has changed since params.yaml was written. {again}")
    if params["plan"] != plan(params):
        raise InputError(f"params.yaml was edited in a way that changes the stages, which only conf/ can. {again}")
    check_params(params, Path(), [*models_in(params), "own", "portrait"])
    check_keys("variant", params["variant"], params["datasets"])
    check_keys("profile.synthetic", params["profile"]["synthetic"] or {}, params["datasets"])
    for model in models_in(params):
        check_training(settings_of(params, model), model)


def write_digests(params: dict[str, Any], out: Path) -> None:
    """Fill `out` with one small file for each stage script, data set and model."""
    code = Code()
    texts = {f"stage/{script.stem}": code.digest([], script) for script in Path("pipelines").glob("*.py")}
    texts["shipped"] = digest(files_in(shipped.FOLDER))
    for name, entry in params["datasets"].items():
        texts[f"dataset/{name}"] = _dataset_digest(name, entry, code)
        people = params["profile"]["synthetic"]
        choice = [dataset_entry(params, name)["variant"], people and people.get(name, 0)]
        texts[f"fetch/{name}"] = f"{texts['stage/fetch']} {texts[f'dataset/{name}']} {json.dumps(choice)}"
        texts[f"attempt/{name}"] = _attempt(out / "attempt" / name, Path("data/raw", name))
    for model in models_in(params):
        texts[f"model/{model}"] = " ".join([code.digest(names_in(params[model])), *_outside_inputs(params[model])])
    _replace_all(out, texts)
    notes = {Path(mix["note"]) for mix in params["plan"]["mixes"].values()}
    for stale in set(Path("data/mixed").glob("*/*")) - notes:
        stale.unlink()


def _dataset_digest(name: str, entry: dict[str, Any], code: Code) -> str:
    check_keys(f"datasets.{name}", entry, ["module", "prepare"])
    if "module" not in entry:
        raise InputError(f"the setting datasets.{name}.module is missing")
    of_code = code.digest([entry["module"]])
    if entry["module"].startswith("facespace."):
        return of_code
    from facespace.datasets.dataset import load_dataset
    from facespace.datasets.local import local_digest

    return f"{of_code} {local_digest(load_dataset(entry['module']))}"


def _attempt(previous: Path, fetched: Path) -> str:
    """A token that changes for as long as a set's download fails, so that DVC tries it again."""
    if download_failed(fetched):
        return secrets.token_hex(8)
    return previous.read_text("utf-8") if previous.exists() else "first"


def _outside_inputs(section: dict[str, Any]) -> Iterator[str]:
    """Digests of the data and the starting weights that no stage makes."""
    if section.get("start_from") and not is_stage_output(section["start_from"]):
        yield digest([weights_file(section["start_from"])])
    for spec in [section["dataset"], *(section.get("mix") or {}).values()]:
        if isinstance(spec, dict) and spec.get("_target_") == OWN_DATA:
            from facespace.datasets.own import inputs_digest  # slow to import

            yield inputs_digest(spec["path"], spec["scheme"])
        elif isinstance(spec, dict):
            yield from map(_path_digest, (value for key, value in spec.items() if _is_outside(key, value)))


def _is_outside(key: str, value: object) -> bool:
    if not isinstance(value, str) or not value or (key == "cache" and is_stage_output(value)):
        return False
    return (workspace_root() / value).exists()


def _path_digest(name: str) -> str:
    from facespace.datasets.local import folder_digest

    path = workspace_root() / name
    return folder_digest(path) if path.is_dir() else digest([path])


def _replace_all(out: Path, texts: dict[str, str]) -> None:
    """Write only what has changed, so that DVC need not hash the rest again."""
    for path in set(out.rglob("*")) - {out / name for name in texts}:
        if path.is_file():
            path.unlink()
    for name, text in texts.items():
        if not (out / name).exists() or (out / name).read_text("utf-8") != text:
            write_text(out / name, text)
