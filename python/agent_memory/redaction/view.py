"""What rules read: a copy of the text with the same offsets, and patterns that compile on first use."""

import re
from collections.abc import Iterator
from functools import cached_property

Span = tuple[int, int, str]
"""Start, end and the label of the mark."""

HIDDEN = "\x00"
"""Stands for each character of an existing mark, so that no rule reads a mark as a name or a value."""


class Pattern:
    """A regular expression that costs nothing until it is used. `\\w` and `\\b` are ASCII, so Han text ends a word."""

    def __init__(self, source: str) -> None:
        self.source = source

    @cached_property
    def re(self) -> re.Pattern[str]:
        return re.compile(self.source, re.ASCII | re.MULTILINE)


MARK = Pattern(r"<REDACTED:[a-z][a-z-]{0,30}>")
_COLOUR = Pattern(r"\x1b\[[0-9;]{0,20}m")
# Chinese sentence marks keep their own form: they end a value, while their ASCII twins occur in passwords.
_FOLD = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F) if chr(code) not in "，；！？（）"}
_FOLD |= str.maketrans("“”„「」『』«»‘’\u00a0\u3000\u2009\u202f\ufeff\u200bİ∶﹕", '"' * 9 + "''" + " " * 6 + "I::")


class View:
    def __init__(self, text: str) -> None:
        if "<REDACTED:" in text:
            text = MARK.re.sub(lambda mark: HIDDEN * len(mark[0]), text)
        self.raw = text
        if "\x1b" in text:
            text = _COLOUR.re.sub(lambda code: " " * len(code[0]), text)
        self.text = (text if text.isascii() else text.translate(_FOLD)).replace("\r", " " if "\r\n" in text else "\n")
        self.low = self.text.lower()

    def has(self, words: tuple[str, ...]) -> bool:
        return any(map(self.low.__contains__, words))

    def before(self, index: int, reach: int) -> str:
        """The lower-case text that leads up to `index` on its line."""
        return self.low[max(0, index - reach) : index].rpartition("\n")[2]

    def lines(self) -> Iterator[tuple[int, str]]:
        start = 0
        for line in self.text.split("\n"):
            yield start, line
            start += len(line) + 1
