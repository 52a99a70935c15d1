"""What answers a typed message: notes that did not fit their budget, and messages of other conversations."""

from itertools import chain, zip_longest

from ..files import Row
from ..notes import Note
from ..search import Query, best_matches, search
from ..search.excerpt import excerpt
from ..search.terms import terms_of
from ..store import Store
from ..store.evidence import one_line
from .lines import SHORTEST_CUT, Item, part

_MOST_NOTES = 3
_ORIGINS = {"session": "conversation note", "project": "project note"}


def _note_item(store: Store, note: Note, query: Query) -> Item:
    words = note.words(store)
    # The line is cut in bytes, and that must not take the match away.
    chars = max(1, query.chars * len(words) // max(1, len(words.encode())))
    label = ", ".join(filter(None, (note.entry.date, _ORIGINS[note.scope])))
    return note.id, label, excerpt(words, terms_of(query.text), chars)


def of(store: Store, query: Query, budget: int, noted: list[Note], left_out: list[Note]) -> Row:
    """`noted` are the notes that apply. A message that was made into one of them is not said twice."""
    oldest_first = sorted(reversed(left_out), key=lambda note: note.entry.date or "")
    places = best_matches(query.text, [note.entry.wording for note in oldest_first], _MOST_NOTES) if left_out else []
    found = [_note_item(store, oldest_first[place], query) for place in places]
    known = {one_line(note.entry.wording) for note in noted}
    hits = ((hit["id"], hit["date"], one_line(hit["text"])) for hit in search(store, query))
    said = [hit for hit in hits if hit[2] not in known]
    items = [item for item in chain.from_iterable(zip_longest(found, said)) if item][: query.limit]
    # One pasted page must leave room for the other matches.
    share = max(budget // min(len(items) or 1, 3), 8 * SHORTEST_CUT)
    return part(items, budget, lambda _: share)
