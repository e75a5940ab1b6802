"""Making objects from `_target_` settings, so that each setting acts or is an error."""

import inspect
import warnings
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from hydra.errors import InstantiationException
from hydra.utils import instantiate

from facespace.errors import InputError


def factory(where: str, spec: Any, **offered: Any) -> Callable[..., Any]:
    """The `_target_` of the setting `where`, bound to its other keys and to those of `offered` that it names."""
    if not isinstance(spec, Mapping) or "_target_" not in spec:
        raise InputError(f"{where} needs a `_target_`, the dotted name of a class or function; it is {spec!r}")
    try:
        bound = instantiate(dict(spec), _convert_="all", _partial_=True)
    except InstantiationException as error:
        raise _explained(where, error) from None
    signature = inspect.signature(bound.func)
    try:
        signature.bind_partial(**bound.keywords)
    except TypeError as error:
        known = ", ".join(signature.parameters) or "none"
        raise InputError(f"{where}: {spec['_target_']} {error}; its arguments are {known}") from None
    wanted = {name: value for name, value in offered.items() if name in signature.parameters}
    return partial(bound.func, *bound.args, **(wanted | bound.keywords))


def make(where: str, spec: Any, *arguments: Any, **offered: Any) -> Any:
    """Call the `factory` of a setting. Values that it refuses are the user's mistake."""
    target = factory(where, spec, **offered)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("error", ".*not valid for transform")  # albumentations would go on without them
            return target(*arguments)
    except InputError:
        raise
    except (TypeError, ValueError, UserWarning) as error:
        raise InputError(f"{where}: {spec['_target_']} refuses its settings: {error}") from None


def _explained(where: str, error: BaseException) -> InputError:
    """Hydra wraps whatever goes wrong; the innermost error says what it was."""
    while error.__cause__ and not isinstance(error, InputError):
        error = error.__cause__
    if isinstance(error, InputError):
        return error
    return InputError(f"{where}: {type(error).__name__}: {error}")


def chosen(group: Mapping[str, Any] | None) -> dict[str, Any]:
    """The entries of a group such as `callbacks`, less those that were turned off with `null`."""
    return {name: spec for name, spec in (group or {}).items() if spec is not None}
