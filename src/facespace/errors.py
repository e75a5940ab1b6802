"""The one error that means "the input is at fault", which the command shows without a traceback."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """A file, array or setting cannot be used. The message names it and gives the cause."""


@contextmanager
def blame(source: object, *kinds: type[BaseException]) -> Iterator[None]:
    """Raise failures of the block as an `InputError` that starts with `source`, usually a path.

    An error that an inner `blame` has already traced to its file is left as it is.
    """
    caught: tuple[type[BaseException], ...] = (InputError, OSError, UnicodeError, *kinds)
    try:
        yield
    except caught as error:
        if isinstance(error, UnicodeError):
            cause = "the text is not UTF-8; save it again as UTF-8"
        else:
            cause = getattr(error, "strerror", None) or str(error)
        named = isinstance(error, InputError) and (cause.startswith(f"{source}: ") or error.__cause__ is not None)
        raise InputError(cause if named else f"{source}: {cause}") from error


def check_choice(what: str, value: object, choices: Iterable[object]) -> None:
    """Refuse a `value` that is not among `choices`, listing them."""
    known = list(choices)
    if value not in known:
        raise InputError(f"unknown {what} {value!r}; choose from {', '.join(map(str, known))}")
