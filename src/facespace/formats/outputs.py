"""Naming a run's results after its inputs, and refusing names that would lose a file."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from facespace.errors import InputError, blame, check_choice


def output_stems(files: Sequence[Path], given: Sequence[Path], out: Path) -> dict[Path, Path]:
    """A path under `out` for each file, to which an extension is added. Subfolders are kept, and no two are alike."""
    absolute = {file: Path(os.path.abspath(file)) for file in files}  # noqa: PTH100 (links keep their own names)
    root = os.path.commonpath([os.path.abspath(path if path.is_dir() else path.parent) for path in given])  # noqa: PTH100
    plain = Counter(str(path.with_suffix("")).casefold() for path in set(absolute.values()))
    return {
        file: out
        / (path if plain[str(path.with_suffix("")).casefold()] > 1 else path.with_suffix("")).relative_to(root)
        for file, path in absolute.items()
    }


def extended(stem: Path, ending: str) -> Path:
    """`stem` with `ending` added, whatever dots it already has."""
    return stem.with_name(stem.name + ending)


def check_outputs(outputs: Iterable[Path], inputs: Iterable[Path | None], suffixes: Iterable[str] = ()) -> None:
    """Refuse, before any work, outputs that are among the inputs, that clash, or that lack one of `suffixes`."""

    def identity(path: Path) -> tuple[int, int]:
        return path.stat().st_dev, path.stat().st_ino

    taken, named, suffixes = {identity(path) for path in inputs if path and path.exists()}, set(), list(suffixes)
    for path in outputs:
        with blame(path):
            if suffixes:
                check_choice("extension", path.suffix.lower(), suffixes)
            if path.exists() and identity(path) in taken:
                raise InputError("the output would replace one of the inputs; choose another --out")
            if path in named:
                raise InputError("two results would have this name; rename one of their photos")
        named.add(path)
