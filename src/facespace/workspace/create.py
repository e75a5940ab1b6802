"""Making a workspace from the files that the package carries, and bringing one up to date."""

import json
import re
import subprocess
from pathlib import Path

from facespace.errors import InputError, check_choice
from facespace.formats.files import files_in, read_json, write_text
from facespace.workspace import version1
from facespace.workspace.code import PACKAGE
from facespace.workspace.merging import Texts, merge
from facespace.workspace.settings import composed, configure

# A wheel carries the files; in a checkout they are the checkout's own.
TEMPLATE = PACKAGE / "template" if (PACKAGE / "template").is_dir() else PACKAGE.parents[1]
ORIGINALS = ".facespace-workspace.json"  # the files as `init` gave them, from which an update tells the user's edits
VERSION = 2
SET_ASIDE = "before-update"
PROFILE_LINE = re.compile(r"^  - profile: (\S+)$", re.MULTILINE)


def create_workspace(folder: Path, profile: str | None = None, update: bool = False) -> list[str]:
    """Fill `folder` and make it a git and DVC repository. Returns notes for the user.

    With `update`, an existing workspace takes this version's files, and the edits made in it are carried over.
    """
    template = _texts(TEMPLATE)
    originals = _originals(folder) if update else None
    if originals is None and folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise InputError(f"{folder}: it exists and is not empty; `--update` refreshes a workspace that `init` made")
    if profile is None:
        profile = composed(folder)["profile"]["name"] if (folder / "params.yaml").exists() else "demo"
    profiles = {path.stem for root in (TEMPLATE, folder) for path in root.glob("conf/profile/*.yaml")}
    check_choice("profile", profile, sorted(profiles))

    files, notes = (template, []) if originals is None else _updated(folder, originals, template)
    files = files | {"conf/shared.yaml": PROFILE_LINE.sub(f"  - profile: {profile}", files["conf/shared.yaml"])}
    present = _texts(folder)
    for name in present.keys() - files.keys():
        (folder / name).unlink()
    for name, text in files.items():
        if present.get(name) != text:
            write_text(folder / name, text)
    write_text(folder / ORIGINALS, json.dumps({"version": VERSION, "files": template}, indent=1) + "\n")
    configure(folder, if_changed=True)
    return notes + _start_git(folder)


def _texts(root: Path) -> Texts:
    """The files of a workspace that `init` looks after, the user's own beside them included."""
    paths = [root / name for name in ("dvc.yaml", ".dvc/config", ".dvc/.gitignore", ".gitignore")]
    for name, suffix in (("conf", ".yaml"), ("pipelines", ".py"), ("hydra_plugins", ".py")):
        paths += files_in(root / name, {suffix}) if (root / name).is_dir() else []
    return {path.relative_to(root).as_posix(): path.read_text("utf-8") for path in paths if path.is_file()}


def _originals(folder: Path) -> tuple[int, Texts] | None:
    """The version of the workspace in `folder` and the files that it was given, if it is one."""
    if (folder / ORIGINALS).exists():
        record = read_json(folder / ORIGINALS)
        if record["version"] > VERSION:
            raise InputError(f"{folder}: a workspace of version {record['version']} needs a newer facespace")
        return record["version"], record["files"]
    return (1, version1.originals(folder)) if version1.is_workspace(folder) else None


def _updated(folder: Path, originals: tuple[int, Texts], template: Texts) -> tuple[Texts, list[str]]:
    """The template with the user's edits and files. Each file of theirs that this changes is first set aside."""
    (version, given), present = originals, _texts(folder)
    if chosen := PROFILE_LINE.search(present.get("conf/shared.yaml", "")):  # the profile is no edit: it is set anew
        present["conf/shared.yaml"] = present["conf/shared.yaml"].replace(chosen[0], "  - profile: demo")
    if version == 1:
        files, clashes = merge(given, present, template, version1.moved)
        files |= {name: version1.migrated(name, text) for name, text in files.items() if template.get(name) != text}
    else:
        files, clashes = merge(given, present, template)
    notes = []
    for name, text in present.items():
        if text != given.get(name) and text != files.get(name):
            kept = _set_aside(folder, name)
            outcome = "could not be carried over" if name in clashes else "are carried over"
            notes.append(f"{name}: your edits {outcome}. Your file as it was is {kept}")
    return files, notes


def _set_aside(folder: Path, name: str) -> Path:
    number = 1
    while (kept := folder / SET_ASIDE / str(number) / name).exists():
        number += 1
    write_text(kept, (folder / name).read_text("utf-8"))
    return kept


def _start_git(folder: Path) -> list[str]:
    if (folder / ".git").exists():
        return []
    try:
        for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start a facespace workspace"]):
            subprocess.run(["git", *command], cwd=folder, check=True, capture_output=True, text=True)
    except FileNotFoundError:
        raise InputError("git is not installed, and DVC needs it") from None
    except subprocess.CalledProcessError:
        return ["git could not make the first commit. `dvc repro` works without one; `dvc exp run` needs one."]
    return []
