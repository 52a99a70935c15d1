"""What rules read: a copy of the text with the same offsets, and patterns that compile on first use."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Generic, TypeVar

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


Rule = TypeVar("Rule")


class Gated(Generic[Rule]):
    """Rules, each behind a few literals of which a text must hold one."""

    def __init__(self, rules: Iterable[tuple[str, Rule]]) -> None:
        self._gates = [(gate, rule) for gates, rule in rules for gate in gates.split()]

    def open(self, text: str) -> Iterable[Rule]:
        return {rule: None for gate, rule in self._gates if gate in text}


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
        self._taken = bytearray(len(text))

    def take(self, start: int, end: int) -> None:
        """Note a stretch that is settled, so that costlier rules can pass over it."""
        self._taken[start:end] = b"\x01" * (end - start)

    def is_taken(self, index: int) -> bool:
        return bool(self._taken[index])

    def has(self, words: tuple[str, ...]) -> bool:
        low = self.low
        for word in words:  # noqa: SIM110 (a generator costs three times as much)
            if word in low:
                return True
        return False

    def before(self, index: int, reach: int) -> str:
        """The lower-case text that leads up to `index` on its line."""
        return self.low[max(0, index - reach) : index].rpartition("\n")[2]

    def lines(self) -> Iterator[tuple[int, str]]:
        start = 0
        for line in self.text.split("\n"):
            yield start, line
            start += len(line) + 1
