"""Search over every note and captured message."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass

from .. import clock
from ..files import Row
from ..legacy import adoption
from ..store import Store, history
from ..store.projects import Reach
from . import index, wanted
from .conflicts import later_first
from .excerpt import excerpt
from .ranking import FOR_QUESTION, FOR_RECALL, FOR_WORDS, Ranking, Scope, rank
from .relevance import good_matches

MAX_HITS, HIT_CHARS = 100, 4000
# Of a longer query, the start and the end are used: that is where people say what they want.
QUERY_CHARS = 6000


@dataclass(frozen=True)
class Query:
    text: str
    reach: Reach
    limit: int = 10
    all_projects: bool = False
    # Asks for good matches only, among the messages of conversations other than this one.
    recall_for: str | None = None
    chars: int = HIT_CHARS


def _scope(query: Query) -> Scope:
    here = f"project IN ({', '.join('?' for _ in query.reach)})"
    if query.recall_for is not None:
        return f"{here} AND scope IS NULL AND session != ?", [*query.reach, query.recall_for]
    return ("", []) if query.all_projects else (f"{here} OR scope = 'global'", [*query.reach])


def _ranked(db: sqlite3.Connection, query: Query, *, strict: bool) -> tuple[list[int], Ranking]:
    text, half = query.text, QUERY_CHARS // 2
    text = text if len(text) <= QUERY_CHARS else f"{text[:half]} {text[-half:]}"
    words = wanted.read(db, text)
    searching = FOR_QUESTION if words.is_question else FOR_WORDS
    ranking = rank(db, words, _scope(query), FOR_RECALL if strict else searching)
    rowids = good_matches(db, text, words, ranking) if strict else ranking.scores
    ordered = sorted(rowids, key=lambda rowid: (-ranking.scores[rowid], -rowid))
    return later_first(ordered, ranking) if strict or words.is_question else ordered, ranking


def best_matches(prompt: str, texts: Sequence[str], limit: int = 5) -> list[int]:
    """The positions of the texts that recall would pick for this prompt, best first. Give the texts oldest first."""
    with closing(index.of_texts(texts)) as db:
        rowids, _ = _ranked(db, Query(prompt, (), all_projects=True), strict=True)
    return [rowid % (1 << index.PLACE_BITS) for rowid in rowids[:limit]]


def _hits(store: Store, db: sqlite3.Connection, query: Query) -> list[Row]:
    rowids, ranking = _ranked(db, query, strict=query.recall_for is not None)
    # A fork holds copies of its parent's messages, and the model has this conversation's already.
    seen_ids, seen_texts = set(), {query.text.strip()}
    if query.recall_for is not None and rowids:
        seen_ids = {message.id for message in history.read(history.path_of(store, query.recall_for))}
    hits: list[Row] = []
    lookup = "SELECT docs.id, ts, text, scope, session FROM docs, sources WHERE docs.rowid = ? AND sources.id = ?"
    for rowid in rowids:
        if len(hits) >= min(query.limit, MAX_HITS):
            break
        row = db.execute(lookup, (rowid, rowid >> index.PLACE_BITS)).fetchone()
        if row is None or row[0] in seen_ids or (query.recall_for is not None and row[2] in seen_texts):
            continue
        identity, ts, said, scope, session = row
        seen_ids.add(identity)
        seen_texts.add(said)
        # The rarest terms say best where to look.
        forms = ranking.matches[rowid].forms if rowid in ranking.matches else ()
        matched = sorted(forms, key=lambda term: (ranking.frequency[term], term))[:16]
        said = excerpt(said, matched, query.chars)
        hit = {"id": identity, "session": session, "ts": ts, "text": said, "score": round(ranking.scores[rowid], 4)}
        hits.append(hit | {"kind": "note" if scope else "message", "scope": scope, "date": clock.day(ts)})
    return hits


def search(store: Store, query: Query) -> list[Row]:
    if not store.root.exists():
        return []
    if not store.marker.exists() and store.evidence.exists():
        _adopt(store)
    hits = index.using(store, lambda db: _hits(store, db, query))
    return [hit | {"text": _clipped(store.redact(hit["text"]), query.chars)} for hit in hits]


def _clipped(text: str, chars: int) -> str:
    return text if len(text) <= chars else f"{text[: max(0, chars - 1)]}…"


def _adopt(store: Store) -> None:
    # In a sandbox the store is read-only; its notes can be searched all the same.
    with suppress(OSError), store.writing():
        adoption.adopt(store)
