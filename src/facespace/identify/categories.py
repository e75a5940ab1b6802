"""When two spellings are one category."""

import re
import unicodedata
from collections.abc import Collection, Hashable
from decimal import Decimal
from functools import lru_cache

import numpy as np

Index = dict[str, dict[str, tuple[np.ndarray, np.ndarray]]]  # feature -> category -> (rows, weights)

SYNONYMS = ({"yes", "y", "true", "1"}, {"no", "n", "false", "0"})
DASHES = ("-", "\u2212", "\u2013", "\u2014")


@lru_cache(4096, typed=True)
def key_of(value: Hashable) -> str:
    """4, 4.0 and " 4" are one category, and so are "Blue" and "blue"."""
    text = " ".join(unicodedata.normalize("NFKC", str(value)).split()).casefold()
    if re.fullmatch(r"[-+]?\d{1,20}([.,]\d{0,20})?(e[-+]?\d{1,2})?", text):
        return f"{Decimal(text.replace(',', '.')).normalize():f}"
    return text.rstrip(".") or text


def known_key(value: Hashable, known: Collection[str]) -> str:
    """The one of a feature's `known` categories that a query's value means, or else the value's own key."""
    key = key_of(value)
    if key in known:
        return key
    others = list(DASHES) if key in DASHES else []
    if isinstance(value, str) and re.search(r"\d", value) and not value.isdecimal():
        from facespace.formats.numbers import readings  # it brings pandas, which most queries can do without

        others += map(key_of, readings(value))
    if all(any(category in group for group in SYNONYMS) for category in known):
        others += [word for group in SYNONYMS if key in group for word in sorted(group)]
    return next((other for other in others if other in known), key)
