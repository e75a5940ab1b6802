"""What every command does around its work: messages, progress, going on after a bad file, and safe output names."""

import os
import signal
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import typer

from facespace.errors import InputError, blame, check_choice

Item = TypeVar("Item")
Result = TypeVar("Result")


def tell(message: str) -> None:
    """A message for the person, on standard error."""
    print(message, file=sys.stderr, flush=True)


def end_cleanly_when_killed() -> None:
    """Let `kill` or a closed terminal unwind the command as Ctrl-C does, so that no half-written output stays."""

    def end(number: int, _: object) -> None:
        signal.signal(number, signal.SIG_DFL)  # a second one ends it at once
        sys.exit(128 + number)

    for name in ("SIGTERM", "SIGHUP"):
        if (number := getattr(signal, name, None)) and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, end)


def progress(items: Iterable[Item], what: str, total: int | None = None) -> Iterable[Item]:
    """`items`, with a progress bar if a terminal is watching."""
    if not sys.stderr.isatty() or total == 1:
        return items
    from rich.console import Console
    from rich.progress import track

    return track(items, what, total, console=Console(stderr=True), transient=True)


def print_scores(scores: Mapping[str, Mapping[str, Any]]) -> None:
    """Rows of named values as an aligned table on standard output."""
    columns = list(dict.fromkeys(column for row in scores.values() for column in row))
    cells = [["", *columns]] + [[name, *(_cell(row.get(c, "")) for c in columns)] for name, row in scores.items()]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for name, *values in cells:
        print(name.ljust(widths[0]), *map(str.rjust, values, widths[1:]), sep="  ")


def _cell(value: object) -> str:
    return f"{value:.4g}" if isinstance(value, float) else str(value)


class Batch:
    """Runs a job for each input on all cores. A bad input is named and skipped, and the exit status shows it."""

    def __init__(self) -> None:
        self.failures = 0

    def __enter__(self) -> "Batch":
        return self

    def __exit__(self, kind: type | None, *_: object) -> None:
        if self.failures and kind is None:
            tell(f"{self.failures} of the inputs had an error.")
            raise typer.Exit(1)

    def fail(self, error: object) -> None:
        """Report one input's fault."""
        self.failures += 1
        tell(f"error: {error}")

    def run(self, job: Callable[[Item], Result], items: Sequence[Item], what: str) -> Iterator[tuple[Item, Result]]:
        """(item, result) for the items whose job succeeds, in order."""
        from facespace.parallel import in_parallel

        def attempt(item: Item) -> tuple[Item, Result | InputError]:
            try:
                with blame(item[0] if isinstance(item, tuple) else item):
                    return item, job(item)
            except InputError as error:
                return item, error

        for item, result in progress(in_parallel(attempt, items), what, len(items)):
            if isinstance(result, InputError):
                self.fail(result)
            else:
                yield item, result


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
