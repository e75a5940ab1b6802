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
from pathlib import Path
from typing import Any

from facespace import _HOMES
from facespace.errors import blame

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
    "facespace.errors.",
    "facespace.parallel.",
    "facespace.formats.files.",
    "facespace.workspace.",
    "facespace.training.tracking.",
    "facespace.training.store.",
    "facespace.training.resuming.",
    "facespace.training.queued.",
    "facespace.training.folder.",
    "facespace.export.registry.",
    "facespace.landmarks.shipped.",
)
DOTTED = re.compile(r"[A-Za-z_]\w*(\.[A-Za-z_]\w*)+")


@dataclass
class _Module:
    """A module's top level: the statements that define each name, and under "" all the others."""

    name: str
    package: str
    statements: dict[str, list[ast.stmt]] = field(default_factory=lambda: {"": []})
    imported: dict[str, str] = field(default_factory=dict)  # a local name's dotted origin
    _pieces: dict[str, tuple[str, list[str]]] = field(default_factory=dict)

    def piece(self, symbol: str) -> tuple[str, list[str]]:
        """The text of a symbol's statements, and the dotted names of what they import or refer to."""
        if symbol not in self._pieces:
            statements = self.statements[symbol]
            for statement in statements:
                _drop_docstrings(statement)
            used = [name for statement in statements for name in self._uses(statement)]
            self._pieces[symbol] = "\n".join(map(ast.unparse, statements)), used
        return self._pieces[symbol]

    def _uses(self, statement: ast.stmt) -> Iterator[str]:
        for node in ast.walk(statement):
            if isinstance(node, ast.Import | ast.ImportFrom):
                yield from (origin for _, origin in _origins(node, self.package))
            elif isinstance(node, ast.Name) and (node.id in self.imported or node.id in self.statements):
                yield f"{self.name}.{node.id}"


def _drop_docstrings(statement: ast.stmt) -> None:
    if isinstance(statement, ast.ClassDef | ast.FunctionDef):
        if ast.get_docstring(statement) is not None:
            del statement.body[0]
        for inner in statement.body:
            _drop_docstrings(inner)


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
        names = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
        return [node.id for node in names if isinstance(node.ctx, ast.Store)]
    return []


def _parse(name: str, path: Path, whole: bool) -> _Module:
    module = _Module(name, name if path.stem == "__init__" else name.rpartition(".")[0])
    with blame(path, SyntaxError):
        tree = ast.parse(path.read_bytes(), path.name)
    for statement in tree.body[ast.get_docstring(tree) is not None :]:
        if isinstance(statement, ast.Import | ast.ImportFrom) and not whole:
            module.imported.update(_origins(statement, module.package))
            continue
        for symbol in ([] if whole else _defined_by(statement)) or [""]:
            module.statements.setdefault(symbol, []).append(statement)
    return module


def _folders_of(top: str) -> list[Path]:
    """Where a top-level module of the user's lies: one that is no part of Python or of an installed library."""
    spec = None if top in sys.stdlib_module_names or top == "__main__" else importlib.util.find_spec(top)
    places = [Path(place) for place in spec.submodule_search_locations or [spec.origin or ""]] if spec else []
    return [place.parent for place in places if not {"site-packages", "dist-packages"} & set(place.parts)]


def _public_homes(name: str) -> list[str]:
    """What `facespace.find_faces`, or all of `facespace`, stands for."""
    top, _, public = name.partition(".")
    homes = _HOMES.items() if top == "facespace" else ()
    return [f"facespace.{home}.{key}" for key, home in homes if public in ("", key)]


class Code:
    """The code as it is now. Each file is read once, however many digests are asked for."""

    def __init__(self) -> None:
        self._modules: dict[str, _Module | None] = {}
        self._folders = {"facespace": [PACKAGE.parent]}

    def digest(self, names: Iterable[str], script: Path | None = None) -> str:
        """A digest of the code that `names`, and the imports of `script`, reach, and of the files that it reads."""
        imports = _parse("__main__", script, whole=True).piece("")[1] if script else []
        code = self.reached([*names, *imports])
        files = [path for name, pattern in DATA.items() if name in code for path in PACKAGE.glob(pattern)]
        return hashlib.sha256(repr([sorted(code.items()), tree_digest(PACKAGE, files)]).encode()).hexdigest()[:20]

    def reached(self, names: Iterable[str]) -> dict[str, str]:
        """The code that `names` stand for and all that it uses, as text by dotted name."""
        found: dict[str, str] = {}
        seen, pending = set(), list(names)
        while pending:
            name = pending.pop()
            if name in seen or f"{name}.".startswith(PLUMBING):
                continue
            seen.add(name)
            pending += _public_homes(name)
            for module, asked in self._modules_along(name):
                pending += [module.imported[symbol] for symbol in asked if symbol in module.imported]
                for symbol in module.statements.keys() & {"", *asked}:
                    found[f"{module.name}.{symbol}".rstrip(".")], used = module.piece(symbol)
                    pending += used
        return found

    def _modules_along(self, name: str) -> Iterator[tuple[_Module, list[str]]]:
        """Each module that importing `name` runs, and the symbols asked of it: all, if the name ends there."""
        parts = name.split(".")
        for length in range(1, len(parts) + 1):
            prefix = ".".join(parts[:length])
            if prefix not in self._modules:
                self._modules[prefix] = self._read(parts[:length])
            if module := self._modules[prefix]:
                yield module, parts[length : length + 1] or list(module.statements)

    def _read(self, parts: list[str]) -> _Module | None:
        if parts[0] not in self._folders:
            self._folders[parts[0]] = _folders_of(parts[0])
        is_users = parts[0] != "facespace"
        for folder in self._folders[parts[0]]:
            stem = folder.joinpath(*parts)
            packages = [stem / "__init__.py"] if is_users else []  # the library's hold no code that a result needs
            for path in filter(Path.is_file, [*packages, stem.with_suffix(".py")]):
                return _parse(".".join(parts), path, whole=is_users)
        return None


def code_digest(names: Iterable[str]) -> str:
    """One `Code.digest`."""
    return Code().digest(names)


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
