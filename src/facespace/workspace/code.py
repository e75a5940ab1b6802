"""Digests of the library code that a stage runs, found by following its imports.

DVC cannot depend on an installed package, so stages depend on these digests instead.
"""

import ast
import hashlib
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).parents[1]

# Files that a module reads, and so count as part of it.
DATA = {
    "geometry/schemes.py": "geometry/scheme_files/*",
    "landmarks/find.py": "landmarks/weights/*.onnx",
    "chernoff/faces.py": "chernoff/*.npz",
    "chernoff/gallery.py": "chernoff/page/*",
    "figures/report.py": "figures/page/*",
}


@cache
def imports_of(path: Path) -> list[str]:
    """The dotted names that a Python file imports, at any depth of the file."""
    names = []
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names += [f"{node.module}.{alias.name}" for alias in node.names]
    return names


def targets_in(config: Any) -> Iterator[str]:
    """Every `_target_` in a config."""
    for key, value in config.items() if isinstance(config, dict) else ():
        yield from [value] if key == "_target_" else targets_in(value)


def code_digest(names: Iterable[str]) -> str:
    """A digest of the facespace modules that hold `names`, of all that they import, and of their data files."""
    files: set[Path] = set()
    pending = list(names)
    while pending:
        top, *parts = pending.pop().split(".")
        for length in range(1, len(parts) + 1) if top == "facespace" else ():
            path = PACKAGE.joinpath(*parts[:length]).with_suffix(".py")
            if path not in files and path.is_file():
                files.add(path)
                pending += imports_of(path)
    for module, pattern in DATA.items():
        files.update(PACKAGE.glob(pattern) if PACKAGE / module in files else ())
    return tree_digest(PACKAGE, files)


def tree_digest(root: Path, files: Iterable[Path]) -> str:
    """A digest of files by their paths under `root` and their contents, whichever line ends git gave them."""
    total = hashlib.sha256()
    for name, path in sorted((path.relative_to(root).as_posix(), path) for path in files):
        total.update(name.encode() + b"\0" + path.read_bytes().replace(b"\r\n", b"\n") + b"\0")
    return total.hexdigest()[:20]
