"""Fitting users' text into a few short lines, so that similar names can still be told apart."""

import re
import unicodedata

# Letters' widths, in those of an average lower-case Latin letter of DejaVu Sans.
WIDE, CAPITAL = 1.8, 1.2
WORDS = re.compile(r"[^ _/-]*[ _/-]?")  # a line may end after a space, or after a mark that joins words in a heading


def shortened(text: str, room: int, lines: int = 1) -> list[str]:
    """`text` on at most so many lines of `room` letters. One that is too long keeps its start and its end."""
    if not text.isprintable():
        text = "".join(" " if unicodedata.category(letter) in ("Cc", "Cs", "Cn") else letter for letter in text)
    text = " ".join(text.split())
    if not text.isascii() and any(unicodedata.east_asian_width(letter) in "WF" for letter in text):
        room = int(room / WIDE)
    elif text.isupper():
        room = int(room / CAPITAL)
    if len(text) <= room:
        return [text]
    if len(wrapped := _wrapped(text, room)) <= lines:
        return wrapped
    if len(text) > room * lines:
        end = room * lines // 2
        text = f"{text[: room * lines - end - 1]}…{text[-end:]}"
    return _pieces(text, room)


def _pieces(text: str, room: int) -> list[str]:
    return [text[start : start + room] for start in range(0, len(text), room)]


def _wrapped(text: str, room: int) -> list[str]:
    lines = [""]
    for word in WORDS.findall(text):
        for piece in _pieces(word, room):
            if len(lines[-1] + piece.rstrip()) > room:
                lines.append("")
            lines[-1] += piece
    return [line.strip() for line in lines]
