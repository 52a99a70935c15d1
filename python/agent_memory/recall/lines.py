"""Recalled material for a system prompt: dated lines within a budget of bytes."""

from collections.abc import Callable, Iterable

from .. import notes
from ..files import Row
from ..store import Store

_ELLIPSIS = "…"
# Less of a line than this tells the model nothing.
SHORTEST_CUT = 32
_CUT_LABEL = "cut short"
# A note this short is never cut to make room for others, and a long one keeps at least this much.
_ORDINARY_BYTES, _SMALLEST_SHARE = 256, 128
# An id, a label such as the date, and the text.
Item = tuple[str, str | None, str]


def _cut(line: str, room: int) -> str:
    data = line.encode()
    if len(data) <= room:
        return line
    return data[: room - len(_ELLIPSIS.encode())].decode("utf-8", "ignore").rstrip() + _ELLIPSIS


def _line(label: str | None, text: str) -> str:
    return (f"- ({label}) {text}" if label else f"- {text}").replace("\n", "\n  ")


def part(items: Iterable[Item], budget: int, line_budget: Callable[[str], int], cut_label: str | None = None) -> Row:
    """Takes the most wanted first, each within the `line_budget` of its id. `whole` lists those that were not cut."""
    lines: list[str] = []
    ids, uncut, room, truncated = [], [], budget, False
    for identity, label, text in items:
        line, allowed = _line(label, text), min(room, line_budget(identity))
        if len(line.encode()) > allowed:
            truncated = True
            if allowed < SHORTEST_CUT:
                break
            if allowed >= _SMALLEST_SHARE:
                line = _line(", ".join(filter(None, (label, cut_label))), text)
        else:
            uncut.append(identity)
        lines.append(_cut(line, allowed))
        ids.append(identity)
        room -= len(lines[-1].encode()) + 1
    text = "\n".join(lines)
    return {"text": text, "bytes": len(text.encode()), "truncated": truncated, "ids": ids, "whole": uncut}


def _shares(sizes: dict[str, int], room: int) -> dict[str, int]:
    """The bytes that each line may take: ordinary ones are whole, and long ones share what those leave."""
    shares = {identity: size for identity, size in sizes.items() if size <= max(room // 4, _ORDINARY_BYTES)}
    room -= _total(shares)
    long = sorted((identity for identity in sizes if identity not in shares), key=sizes.__getitem__)
    for place, identity in enumerate(long):
        shares[identity] = min(sizes[identity], max(room // (len(long) - place) - 1, _SMALLEST_SHARE))
        room -= shares[identity] + 1
    return shares


def _total(sizes: dict[str, int]) -> int:
    return sum(sizes.values()) + len(sizes)


def of_notes(store: Store, found: list[notes.Note], budget: int) -> Row:
    # A model that saves many notes must not push the person's out. Undated notes were written by hand.
    newest = sorted(found, key=lambda note: note.entry.date or "9", reverse=True)
    by_model = {note.id for note in found if note.entry.text.endswith(notes.BY_MODEL)}
    items = [(note.id, note.entry.date, note.words(store)) for note in sorted(newest, key=lambda n: n.id in by_model)]
    sizes = {identity: len(_line(date, words).encode()) for identity, date, words in items}
    persons = {identity: size for identity, size in sizes.items() if identity not in by_model}
    models = {identity: size for identity, size in sizes.items() if identity in by_model}
    # The last line needs no line break.
    room = budget + 1
    # Only where the person's notes are cut anyway do the model's get a part of their room.
    spared = min(_total(models), room // 4) if _total(persons) > room else 0
    shares = _shares(persons, room - spared)
    shares |= _shares(models, room - _total(shares))
    return part(items, budget, shares.__getitem__, _CUT_LABEL)


def left_out(found: list[notes.Note], sent: Row) -> list[notes.Note]:
    """The notes that the part `sent` does not hold whole."""
    whole = set(sent["whole"])
    return [note for note in found if note.id not in whole]
