"""`conf/` composed into `params.yaml`, which is all that a stage reads."""

import gc
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml

from facespace.errors import InputError, blame
from facespace.formats.files import end_cleanly_when_killed, write_text
from facespace.workspace.code import tree_digest
from facespace.workspace.plan import plan
from facespace.workspace.root import use_workspace_modules

RARE_COLLECTIONS = 100_000  # new objects between collections; Python's own 700 makes a quarter of an import's time


def conf_digest(workspace: Path) -> str:
    """A digest of the workspace's `conf/`."""
    return tree_digest(workspace / "conf", (workspace / "conf").rglob("*.yaml"))


def register_resolvers(workspace: Path) -> None:
    """Provide `${conf_digest:}`, `${plan:}`, and `${choose:CONDITION,THEN,ELSE}`."""
    from omegaconf import OmegaConf

    def planned(_root_: Any) -> Any:
        sections = OmegaConf.masked_copy(_root_, [key for key in _root_ if key != "plan"])
        params: Any = OmegaConf.to_container(sections, resolve=True)
        return OmegaConf.create(plan(params))

    OmegaConf.register_new_resolver("conf_digest", lambda: f"conf-{conf_digest(workspace)}", replace=True)
    OmegaConf.register_new_resolver("plan", planned, replace=True)
    OmegaConf.register_new_resolver("choose", lambda condition, a, b: a if condition else b, replace=True)


def compose(workspace: Path, name: str, overrides: Sequence[str] = ()) -> dict[str, Any]:
    """`conf/<name>.yaml` with `overrides`, resolved to plain values."""
    import hydra
    from omegaconf import OmegaConf, errors

    if not (workspace / "conf" / f"{name}.yaml").is_file():
        raise InputError(f"{workspace.resolve()}: not a workspace; go to one, or make one with `facespace init DIR`")
    folder = (workspace / "conf").resolve()
    faults = hydra.errors.HydraException, errors.OmegaConfBaseException, yaml.YAMLError
    with blame(folder, *faults), hydra.initialize_config_dir(str(folder), version_base="1.3"):
        register_resolvers(workspace)
        config: Any = OmegaConf.to_container(hydra.compose(name, list(overrides)), resolve=True)
    return config


def composed(workspace: Path) -> dict[str, Any]:
    """The workspace's `params.yaml`."""
    from ruamel.yaml import YAML  # DVC's own reader: to PyYAML, `1e-3` is text

    return YAML(typ="safe").load(workspace / "params.yaml")


def configure(workspace: Path, overrides: Sequence[str] = (), if_changed: bool = False) -> None:
    """Write `params.yaml` as `dvc exp run` would. `if_changed` keeps one made from this `conf/` and profile."""
    config = compose(workspace, "config", overrides)
    if if_changed and (workspace / "params.yaml").exists():
        old = composed(workspace)
        if (old["conf_digest"], old["profile"]["name"]) == (config["conf_digest"], config["profile"]["name"]):
            return
    write_text(workspace / "params.yaml", yaml.safe_dump(config, sort_keys=False, allow_unicode=True))


@contextmanager
def stage() -> Iterator[tuple[dict[str, Any], list[Path]]]:
    """A stage's params and the paths that `dvc.yaml` passes it. Bad input ends the stage without a traceback.

    The training libraries load a second sooner if they are imported inside it, where garbage is collected rarely.
    """
    end_cleanly_when_killed()
    use_workspace_modules()
    gc.set_threshold(RARE_COLLECTIONS)
    try:
        yield composed(Path()), [Path(argument) for argument in sys.argv[1:]]
    except InputError as error:
        sys.exit(f"error: {error}")
    finally:
        gc.freeze()  # the process ends here, and collecting torch's objects first would take a second
