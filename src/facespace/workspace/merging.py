"""Carrying a user's edits of a workspace's files over to newer ones: YAML key by key, and the rest line by line."""

import io
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError

from facespace.errors import blame

Texts = dict[str, str]  # by path in the workspace
Place = tuple[str, ...]  # a file, and the keys that lead to a value in it
REMOVED = object()
LISTED = object()  # the value of an entry of Hydra's `defaults` that chooses nothing, such as `_self_`


def merge(
    given: Texts, present: Texts, newer: Texts, moved: Callable[[Place], Place] | None = None
) -> tuple[Texts, set[str]]:
    """`newer` with what changed from `given` to `present`, and the files whose edits did not fit.

    `moved` says where a setting of the given files now lies.
    """
    files, clashes = dict(newer), set()
    edited = {name: text for name, text in present.items() if text not in (given.get(name), newer.get(name))}
    edits: dict[Place, Any] = {}
    for name, text in edited.items():
        if name not in newer and name in given:
            clashes.add(name)
        elif name not in newer or given.get(name) == newer[name] or (name not in given and name.endswith(".yaml")):
            files[name] = text  # the user's own file, or one that has not changed on our side
        elif name.endswith(".yaml"):
            edits |= _changes(name, given[name], text)
        elif merged := _merged_lines(name, given.get(name, ""), text, newer[name]):
            files[name] = merged
        else:
            clashes.add(name)
    for place, value in edits.items():
        name, *keys = moved(place) if moved else place
        document = load(name, files[name])
        _put(document, keys, value)
        files[name] = dump(document)
    return files, clashes


def load(name: str, text: str) -> Any:
    """A YAML document that remembers its comments and layout."""
    with blame(name, YAMLError):
        return YAML().load(text) or {}


def dump(document: Any) -> str:
    """The text of what `load` gave, in the layout of `conf/`."""
    writer, text = YAML(), io.StringIO()
    writer.indent(mapping=2, sequence=4, offset=2)
    writer.width = 120
    writer.dump(document, text)
    return text.getvalue()


def _changes(name: str, before: str, after: str) -> dict[Place, Any]:
    old, new = (dict(_leaves(load(name, text), (name,))) for text in (before, after))
    changed = {place: value for place, value in new.items() if old.get(place, REMOVED) != value}
    return {place: REMOVED for place in old if place not in new} | changed


def _leaves(value: Any, place: Place) -> Iterator[tuple[Place, Any]]:
    if place[1:] == ("defaults",):
        for entry in value:
            group, choice = next(iter(entry.items())) if isinstance(entry, dict) else (entry, LISTED)
            yield (*place, group), choice
    elif isinstance(value, dict) and value:
        for key, inner in value.items():
            yield from _leaves(inner, (*place, key))
    else:
        yield place, value


def _put(document: Any, keys: list[str], value: Any) -> None:
    if keys[0] == "defaults":
        choose(document.setdefault("defaults", []), keys[1], value)
        return
    first, *rest = keys
    if not rest and value is not REMOVED:
        document[first] = value
    elif not rest:
        document.pop(first, None)
    elif value is not REMOVED:
        if not isinstance(document.get(first), dict):
            document[first] = {}
        _put_inside(document, first, rest, value)
    elif isinstance(document.get(first), dict):
        _put_inside(document, first, rest, value)


def _put_inside(document: Any, key: str, rest: list[str], value: Any) -> None:
    _put(document[key], rest, value)
    if not document[key]:  # its last entry was removed, and so the user removed it
        del document[key]


def choose(defaults: list[Any], group: str, choice: Any) -> None:
    """Set, add or remove the entry for `group` in a Hydra `defaults` list. A new one goes before `_self_`."""
    names = [next(iter(entry)) if isinstance(entry, dict) else entry for entry in defaults]
    entries = [] if choice is REMOVED else [group if choice is LISTED else {group: choice}]
    if group in names:
        place = names.index(group)
        del defaults[place]
    else:
        place = next((names.index(last) for last in ("shared", "_self_") if last in names), len(names))
    for entry in entries:
        defaults.insert(place, entry)


def _merged_lines(name: str, given: str, present: str, newer: str) -> str | None:
    """Git's three-way merge, or None if both sides changed the same lines. Lists of ignored files take both."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, side) for side in ("present", "given", "newer")]
        for path, text in zip(paths, (present, given, newer), strict=True):
            path.write_text(text, "utf-8")
        options = ["--union"] if name.endswith(".gitignore") else []
        command = ["git", "merge-file", "--stdout", *options, *map(str, paths)]
        result = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    return None if result.returncode else result.stdout
