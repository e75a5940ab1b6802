"""What every command does around its work: messages, progress, going on after a bad file, and safe output names."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

import typer

from facespace.errors import InputError, blame
from facespace.formats.outputs import check_outputs, extended, output_stems

__all__ = [
    "Batch",
    "check_outputs",
    "extended",
    "output_stems",
    "print_scores",
    "progress",
    "tell",
]

Item = TypeVar("Item")
Result = TypeVar("Result")


def tell(message: str) -> None:
    """A message for the person, on standard error."""
    print(message, file=sys.stderr, flush=True)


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
