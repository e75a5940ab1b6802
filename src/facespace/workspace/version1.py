"""What it takes to bring a workspace of version 1 up to date."""

from pathlib import Path
from typing import Any

import yaml

from facespace.formats.guarded import LEDGER, Guard
from facespace.workspace.merging import Place, Texts, choose, dump, load

SCRIPTS = (
    "chernoff detect_fei digests distil eigenfaces evaluate fetch identify landmarks morph prepare report scenes "
    "shapes smile train"
)

# Where settings have gone; the first place that fits counts.
MOVES: dict[Place, Place] = {
    ("conf/config.yaml", "prepare", "scenes"): ("conf/config.yaml", "scenes"),
    **{
        ("conf/config.yaml", "prepare", name): ("conf/config.yaml", "datasets", name, "prepare")
        for name in ("imm", "w300", "helen")
    },
    **{
        (f"conf/model/{name}.yaml", "defaults", "/augment"): (f"conf/recipe/tuned/{name}.yaml", "defaults", "/augment")
        for name in ("nose", "points58", "detector")
    },
    ("conf/model/parts/base.yaml", "optimizer", "schedule"): ("conf/scheduler/linear.yaml", "schedule"),
    ("conf/model/parts/base.yaml", "optimizer"): ("conf/optimizer/adamw.yaml",),
    ("conf/model/parts/textbook.yaml", "augment"): ("conf/augment/textbook.yaml",),
}
NAMES = 36  # the stand-in for the first names had so many, with no setting
SCHEDULES = {"linear": {"warm_up": 0.04, "end": 0.0}, "constant": {"warm_up": 0.0, "end": 1.0}}
TARGETS = {
    "training.networks.VoteHead": "training.heads.VoteHead",
    "training.networks.LinearHead": "training.heads.LinearHead",
    "training.finder.Mosaics": "training.mosaics.Mosaics",
}
# The groups that a model now chooses itself, by the part that it builds on.
GROUPS = {
    "base": {"/optimizer": "adamw", "/scheduler": "linear"},
    "landmarks": {"/optimizer": "adamw"},
    "resnet18": {"/optimizer": "adamw"},
}


def is_workspace(folder: Path) -> bool:
    """Whether `init` made `folder`, going by the ledger that it kept then."""
    return (folder / LEDGER).exists() and (folder / "dvc.yaml").exists()


def originals(folder: Path) -> Texts:
    """The files that the workspace was given. Of the scripts, the ledger tells only whether each is unedited."""
    given = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text("utf-8"))
    guard = Guard(folder)
    for name in (f"pipelines/{script}.py" for script in SCRIPTS.split()):
        is_unedited = (folder / name).exists() and not guard.is_foreign(folder / name)
        given[name] = (folder / name).read_text("utf-8") if is_unedited else ""
    return given


def moved(place: Place) -> Place:
    """Where a setting of version 1 now lies."""
    return next((new + place[len(old) :] for old, new in MOVES.items() if place[: len(old)] == old), place)


def migrated(name: str, text: str) -> str:
    """A file of the user's, or one with their edits, in today's terms."""
    if not name.startswith("conf/"):
        return text
    for old, new in TARGETS.items():
        text = text.replace(f"facespace.{old}", f"facespace.{new}")
    document = load(name, text)
    before = dump(document)
    if name.startswith("conf/profile/") and document.get("synthetic"):
        document["synthetic"].setdefault("names", NAMES)
    if name.startswith("conf/profile/") and "morphs_per_face" in document:
        document.setdefault("turns_per_face", 1)
        document.setdefault("heads_per_person", 1)
    if name == "conf/scheduler/linear.yaml" and "schedule" in document:
        document.update(SCHEDULES.get(document.pop("schedule"), {}))
    _move_schedules(document)
    _choose_groups(document.get("defaults", []), is_part="/parts/" in name)
    if name.startswith("conf/augment/") and "defaults" not in document:
        _name_augmentations(document)
    return text if dump(document) == before else dump(document)


def _move_schedules(section: Any) -> None:
    """`optimizer.schedule` is now `scheduler`."""
    if isinstance(section, dict):
        if isinstance(section.get("optimizer"), dict) and section["optimizer"].get("schedule") in SCHEDULES:
            section["scheduler"] = dict(SCHEDULES[section["optimizer"].pop("schedule")])
        for inner in section.values():
            _move_schedules(inner)


def _choose_groups(defaults: list[Any], is_part: bool) -> None:
    chosen = {next(iter(entry)) for entry in defaults if isinstance(entry, dict)}
    parts = [entry.partition("@")[0].rpartition("parts/")[2] for entry in defaults if isinstance(entry, str)]
    for part in [] if is_part else parts:
        for group, choice in GROUPS.get(part, {}).items():
            if group not in chosen:
                choose(defaults, group, choice)


def _name_augmentations(document: Any) -> None:
    if "appearance" in document:
        document["appearance"].setdefault("_target_", "facespace.training.augment.appearance")
    if set(document.get("geometry", ())) - {"rotate"}:  # the finder's has only that, and no target
        document["geometry"].setdefault("_target_", "facespace.training.augment.Reframe")
