"""What rules read: a copy of the text with the same offsets, and patterns that compile on first use."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import Generic, TypeVar

Span = tuple[int, int, str]
"""Start, end and the label of the mark."""

HIDDEN = "\x00"
"""Stands for each character of an existing mark, so that no rule reads a mark as a name or a value."""

_GROUPING = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|(\()|(\))((?:[*+?]|\{[\d,]+\})\+)?", re.DOTALL)


def _with_atomic_bodies(source: str) -> str:
    """`(X)*+` as `(?:(?>(X)))*+`, which means the same.

    Before 3.11.5, so on Debian 12, a possessive group keeps the text that its failed last round had read.
    """
    opened: list[int] = []
    insertions: list[tuple[int, str]] = []
    for token in _GROUPING.finditer(source):
        if token[1]:
            opened.append(token.start())
        elif token[2]:
            start = opened.pop()
            if token[3]:
                insertions += [(start, "(?:(?>"), (token.end(2), "))")]
    for position, text in sorted(insertions, reverse=True):
        source = source[:position] + text + source[position:]
    return source


class Pattern:
    """A regular expression that costs nothing until it is used. `\\w` and `\\b` are ASCII, so Han text ends a word."""

    def __init__(self, source: str) -> None:
        self.source = source

    @cached_property
    def re(self) -> re.Pattern[str]:
        return re.compile(_with_atomic_bodies(self.source), re.ASCII | re.MULTILINE)


Rule = TypeVar("Rule")


class Gated(Generic[Rule]):
    """Rules, each behind a few keys of which a text must yield one."""

    def __init__(self, rules: Iterable[tuple[str, Rule]]) -> None:
        self._rules: dict[str, list[Rule]] = {}
        for keys, rule in rules:
            for key in keys.split():
                self._rules.setdefault(key, []).append(rule)
        self._keys = frozenset(self._rules)

    def open(self, keys: Iterable[str]) -> Iterable[Rule]:
        hits = self._keys.intersection(keys)
        return {rule: None for key in sorted(hits) for rule in self._rules[key]} if hits else ()


MARK = Pattern(r"<REDACTED:[a-z][a-z-]{0,30}>")
_COLOUR = Pattern(r"\x1b\[[0-9;]{0,20}m")
# Chinese sentence marks keep their own form: they end a value, while their ASCII twins occur in passwords.
_FOLD = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F) if chr(code) not in "，；！？（）"}
_FOLD |= str.maketrans("“”„「」『』«»‘’\u00a0\u3000\u2009\u202f\ufeff\u200bİ∶﹕", '"' * 9 + "''" + " " * 6 + "I::")
_FOLDABLE = Pattern(f"[{''.join(map(chr, _FOLD))}]+")
# Turns all but letters into spaces, far faster than a pattern finds words.
_LETTERS = bytes(code if 97 <= code <= 122 else 32 for code in range(256))


class View:
    def __init__(self, text: str) -> None:
        if "<REDACTED:" in text:
            text = MARK.re.sub(lambda mark: HIDDEN * len(mark[0]), text)
        self.raw = text
        if "\x1b" in text:
            text = _COLOUR.re.sub(lambda code: " " * len(code[0]), text)
        if not text.isascii():
            text = _FOLDABLE.re.sub(lambda run: run[0].translate(_FOLD), text)
        self.text = text.replace("\r\n", " \n").replace("\r", "\n") if "\r" in text else text
        self.low = self.text.lower()
        self.words = set(self.low.encode("ascii", "replace").translate(_LETTERS).decode().split())
        self._taken = bytearray(len(text))

    def take(self, start: int, end: int) -> None:
        """Note a stretch that is settled, so that costlier rules can pass over it."""
        self._taken[start:end] = b"\x01" * (end - start)

    def is_taken(self, start: int, end: int) -> bool:
        """Whether any of it is settled."""
        return self._taken.find(1, start, end) >= 0

    def has(self, words: tuple[str, ...]) -> bool:
        low = self.low
        for word in words:  # noqa: SIM110 (a generator costs three times as much)
            if word in low:
                return True
        return False

    def before(self, index: int, reach: int) -> str:
        """The lower-case text that leads up to `index` on its line."""
        return self.low[max(0, index - reach) : index].rpartition("\n")[2]
