"""Making a new workspace from the files that the package carries."""

import subprocess
from pathlib import Path

from facespace.errors import InputError, check_choice
from facespace.formats.files import files_in
from facespace.formats.guarded import LEDGER, Guard
from facespace.workspace.code import PACKAGE
from facespace.workspace.settings import composed, configure

# A wheel carries the files; in a checkout they are the checkout's own.
TEMPLATE = PACKAGE / "template" if (PACKAGE / "template").is_dir() else PACKAGE.parents[1]


def create_workspace(folder: Path, profile: str | None = None, update: bool = False) -> list[str]:
    """Fill `folder` and make it a git and DVC repository. Returns notes on what was left undone.

    With `update`, an existing workspace takes this version's files, except those that were edited in it.
    """
    if profile is None:
        profile = composed(folder)["profile"]["name"] if update and (folder / "params.yaml").exists() else "demo"
    check_choice("profile", profile, sorted(path.stem for path in (TEMPLATE / "conf/profile").iterdir()))
    if folder.exists() and not (update and (folder / LEDGER).exists()) and (folder.is_file() or any(folder.iterdir())):
        raise InputError(f"{folder}: it exists and is not empty; `--update` refreshes a workspace that `init` made")
    sources = [TEMPLATE / name for name in ("dvc.yaml", ".dvc/config", ".dvc/.gitignore", ".gitignore")]
    sources += [path for name in ("conf", "pipelines", "hydra_plugins") for path in files_in(TEMPLATE / name)]
    guard, notes = Guard(folder), []
    for source in sources:
        text = source.read_text("utf-8").replace("  - profile: demo\n", f"  - profile: {profile}\n")
        try:
            guard.write(folder / source.relative_to(TEMPLATE), text)
        except InputError as kept:
            notes.append(str(kept))
    configure(folder, if_changed=True)
    if not (folder / ".git").exists():
        try:
            for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start a facespace workspace"]):
                subprocess.run(["git", *command], cwd=folder, check=True, capture_output=True, text=True)
        except FileNotFoundError:
            raise InputError("git is not installed, and DVC needs it") from None
        except subprocess.CalledProcessError:
            notes.append("git could not make the first commit. `dvc repro` works without one; `dvc exp run` needs one.")
    return notes
