"""Digests of the code that decides a result, found by following the names that it uses.

DVC cannot depend on an installed package, so stages depend on these digests instead. In the library a digest covers
just the functions, classes and constants that are reached. A user's modules count whole, since they may do anything.
Comments, docstrings and layout never count.
"""

import ast
import hashlib
import importlib.util
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).parents[1]

# Files that a definition reads, and so count as part of it.
DATA = {
    "facespace.geometry.schemes.FOLDER": "geometry/scheme_files/*",
    "facespace.geometry.recognise.mean_shapes": "geometry/mean_shapes.json",
    "facespace.chernoff.faces.DECODER": "chernoff/*.npz",
    "facespace.chernoff.gallery": "chernoff/page/*",
    "facespace.figures.report": "figures/page/*",
}
# Modules that report, file or schedule the work, and decide nothing about its result.
PLUMBING = (
    "facespace.errors",
    "facespace.parallel",
    "facespace.formats.files",
    "facespace.workspace",
    "facespace.training.tracking",
    "facespace.training.store",
    "facespace.training.resuming",
    "facespace.training.queued",
    "facespace.training.folder",
    "facespace.export.registry",
    "facespace.landmarks.shipped",
)
DOTTED = re.compile(r"[A-Za-z_]\w*(\.[A-Za-z_]\w*)+")


@dataclass
class _Module:
    """A module's top level: the statements that define each name, and those that run whatever is asked of it."""

    name: str
    package: str
    definitions: dict[str, list[ast.stmt]] = field(default_factory=dict)
    imported: dict[str, str] = field(default_factory=dict)  # a local name's dotted origin
    always: list[ast.stmt] = field(default_factory=list)

    def uses(self, statement: ast.stmt) -> Iterator[str]:
        """The dotted names of what a statement imports or refers to."""
        for node in ast.walk(statement):
            if isinstance(node, ast.Import | ast.ImportFrom):
                yield from (origin for _, origin in _origins(node, self.package))
            elif isinstance(node, ast.Name) and (node.id in self.imported or node.id in self.definitions):
                yield f"{self.name}.{node.id}"


def _origins(node: ast.Import | ast.ImportFrom, package: str) -> Iterator[tuple[str, str]]:
    """Each (local name, dotted origin) of an import in `package`."""
    for alias in node.names:
        if isinstance(node, ast.Import):
            yield alias.asname or alias.name.partition(".")[0], alias.name
        else:
            module = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            yield alias.asname or alias.name, module if alias.name == "*" else f"{module}.{alias.name}"


def _defined_by(statement: ast.stmt) -> list[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return [statement.name]
    if isinstance(statement, ast.Assign | ast.AnnAssign):
        stored = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
        return [node.id for node in stored if isinstance(node.ctx, ast.Store)]
    return []


@cache
def _parse(name: str, source: bytes, is_package: bool, whole: bool) -> _Module:
    module = _Module(name, name if is_package else name.rpartition(".")[0])
    tree = ast.parse(source, name)
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node) is not None:
            del node.body[0]
    for statement in tree.body:
        if whole:
            module.always.append(statement)
        elif isinstance(statement, ast.Import | ast.ImportFrom):
            module.imported.update(_origins(statement, module.package))
        elif names := _defined_by(statement):
            for defined in names:
                module.definitions.setdefault(defined, []).append(statement)
        else:
            module.always.append(statement)
    return module


def _folders_of(top: str) -> list[Path]:
    """Where a top-level module lies, unless it is part of Python or an installed library other than this one."""
    if top == "facespace":
        return [PACKAGE.parent]
    spec = None if top in sys.stdlib_module_names or top == "__main__" else importlib.util.find_spec(top)
    places = [Path(place) for place in spec.submodule_search_locations or [spec.origin or ""]] if spec else []
    return [place.parent for place in places if not {"site-packages", "dist-packages"} & set(place.parts)]


def _modules_along(name: str) -> Iterator[tuple[_Module, list[str]]]:
    """Each module that importing `name` runs, outermost first, with the rest of the name."""
    parts = name.split(".")
    is_users = parts[0] != "facespace"
    for folder in _folders_of(parts[0]):
        for length in range(1, len(parts) + 1):
            stem = folder.joinpath(*parts[:length])
            for path in (stem / "__init__.py", stem.with_suffix(".py")):
                is_package = path.stem == "__init__"
                if path.is_file() and (is_users or not is_package):
                    yield _parse(".".join(parts[:length]), path.read_bytes(), is_package, is_users), parts[length:]


def _public_home(name: str) -> list[str]:
    """What `facespace.find_faces`, or all of `facespace`, stands for."""
    from facespace import _HOMES

    top, _, public = name.partition(".")
    homes = {key: f"facespace.{home}.{key}" for key, home in _HOMES.items()} if top == "facespace" else {}
    return [home for key, home in homes.items() if public in ("", key)]


def reached(names: Iterable[str]) -> dict[str, str]:
    """The code that `names` stand for and all that it uses, as text by dotted name."""
    found: dict[str, str] = {}
    seen, pending = set(), list(names)
    while pending:
        name = pending.pop()
        if name in seen or any(f"{name}.".startswith(f"{module}.") for module in PLUMBING):
            continue
        seen.add(name)
        pending += _public_home(name)
        for module, rest in _modules_along(name):
            wanted = rest[:1] or [*module.definitions]
            pending += [module.imported[symbol] for symbol in wanted if symbol in module.imported]
            pieces = {f"{module.name}.{s}": module.definitions[s] for s in wanted if s in module.definitions}
            for key, statements in (pieces | {module.name: module.always}).items():
                if key not in found:
                    found[key] = _text(tuple(statements))
                    pending += [used for statement in statements for used in module.uses(statement)]
    return found


@cache
def _text(statements: tuple[ast.stmt, ...]) -> str:
    return "\n".join(map(ast.unparse, statements))


def code_digest(names: Iterable[str], script: Path | None = None) -> str:
    """A digest of the code that `names`, and the imports of `script`, reach, and of the files that it reads."""
    if script:
        module = _parse("__main__", script.read_bytes(), False, True)
        names = [*names, *(used for statement in module.always for used in module.uses(statement))]
    code = reached(names)
    files = [path for name, pattern in DATA.items() if name in code for path in PACKAGE.glob(pattern)]
    return hashlib.sha256(repr([sorted(code.items()), tree_digest(PACKAGE, files)]).encode()).hexdigest()[:20]


def names_in(config: Any) -> Iterator[str]:
    """Every value of a config that could name code, such as a `_target_`."""
    if isinstance(config, dict | list):
        for value in config.values() if isinstance(config, dict) else config:
            yield from names_in(value)
    elif isinstance(config, str) and DOTTED.fullmatch(config):
        yield config


def tree_digest(root: Path, files: Iterable[Path]) -> str:
    """A digest of files by their paths under `root` and their contents, whichever line ends git gave them."""
    total = hashlib.sha256()
    for name, path in sorted((path.relative_to(root).as_posix(), path) for path in files):
        total.update(name.encode() + b"\0" + path.read_bytes().replace(b"\r\n", b"\n") + b"\0")
    return total.hexdigest()[:20]
