"""Choosing a font that has a label's letters."""

import warnings
from functools import cache
from importlib.util import find_spec
from pathlib import Path

DEFAULT = str(Path(str(find_spec("matplotlib").origin)).parent / "mpl-data/fonts/ttf/DejaVuSans.ttf")  # type: ignore[union-attr]


@cache
def _letters(font: str) -> frozenset[int]:
    from matplotlib.ft2font import FT2Font

    try:
        return frozenset(FT2Font(font).get_charmap())
    except (RuntimeError, OSError):
        return frozenset()


@cache
def _installed() -> list[str]:
    from matplotlib.font_manager import findSystemFonts

    return sorted(findSystemFonts(), key=lambda path: ("bold" in path.lower(), "sans" not in path.lower(), path))


def font_for(text: str) -> str:
    """The file of matplotlib's own font, or of an installed one, that can write `text`."""
    letters = set(map(ord, text))
    if text.isascii() or letters <= _letters(DEFAULT):
        return DEFAULT
    if found := next((font for font in _installed() if letters <= _letters(font)), None):
        return found
    warnings.warn("no installed font has all the letters of some labels; SVG and HTML keep them", stacklevel=1)
    return DEFAULT
