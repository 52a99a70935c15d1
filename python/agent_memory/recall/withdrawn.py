"""Which of the texts that a conversation was once given are no longer in the store.

Forgetting keeps no copy to compare with, so each text is looked for among what remains.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from .. import files, notes
from ..notes import markdown
from ..store import Store, history, tombstones
from ..store.evidence import one_line
from ..store.projects import Reach

# Where a quote may differ from the stored text.
_GAP = re.compile(r"…|<REDACTED:[\w-]*>")
# A longer quote may have been cut with no mark.
_SURELY_WHOLE_CHARS = 400


@dataclass(frozen=True)
class Quotes:
    notes: list[str]
    messages: list[str]
    # Copies of our block in AGENTS.md.
    blocks: list[str]
    message_ids: list[str]


def _plain(text: str) -> str:
    return one_line(text).removesuffix(notes.BY_MODEL)


def _is_from(quote: str, text: str) -> bool:
    pieces = _GAP.split(quote)
    if len(pieces) == 1 and len(quote) < _SURELY_WHOLE_CHARS:
        # "port 80" was corrected if the note now says "port 8080".
        return quote == text
    return all(piece.strip() in text for piece in pieces)


def _missing(quotes: set[str], texts: Iterable[str]) -> set[str]:
    remaining = iter(texts)
    while quotes and (text := next(remaining, None)) is not None:
        quotes = {quote for quote in quotes if not _is_from(quote, text)}
    return quotes


def _note_texts(store: Store, session: str | None, reach: Reach) -> Iterator[str]:
    for found in notes.applying(store, session, reach).values():
        for note in found:
            yield from (_plain(note.entry.wording), one_line(note.entry.wording))
    # The model's search also finds the notes of the project's other conversations.
    for file in notes.all_files(store):
        if file.scope == "session" and notes.project_of(store, file) in reach:
            yield from (_plain(note.entry.wording) for note in notes.read(file))


@lru_cache(maxsize=16)
def _missing_messages(store: Store, reach: Reach, quotes: frozenset[str], _revision: str) -> frozenset[str]:
    """This may read all of a project's messages, and the tab asks every few seconds."""
    paths = (path for path in files.listing(store.history, ".jsonl"))
    here = (path for path in paths if history.header_of(path).get("project") in reach)
    return frozenset(_missing(set(quotes), (one_line(m.text) for path in here for m in history.read(path))))


def count(store: Store, session: str | None, reach: Reach, quotes: Quotes) -> int:
    entries = (entry for block in quotes.blocks for entry in markdown.entries(block))
    noted = [*quotes.notes, *(entry.wording for entry in entries if entry.section != notes.SKILLS_HEADING)]
    gone = _missing({_plain(store.redact(text)) for text in noted}, _note_texts(store, session, reach))
    forgotten = tombstones.Tombstones(store).messages
    if forgotten:
        revision = files.signature(tombstones.path_of(store))
        gone |= _missing_messages(store, reach, frozenset(map(one_line, quotes.messages)), revision)
    return len(gone) + len(forgotten.intersection(quotes.message_ids))
