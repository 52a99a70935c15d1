"""Scores documents for a query: BM25, then shares of each score for the neighbours and the conversation."""

import json
import math
import sqlite3
from collections import Counter
from dataclasses import dataclass

from .index import PLACE_BITS

K1, B = 1.2, 0.75
# FTS5's time goes with the postings that it reads, so it is asked for the rarest terms only.
POSTINGS_BUDGET, MOST_TERMS = 5000, 32
CANDIDATES, CANDIDATE_CHARS = 150, 200_000
NEIGHBOURS = {1: 0.5, -1: 0.3, 2: 0.2, -2: 0.1}
CONVERSATION_SHARE = 0.5
# A query with more terms than this brings its own context, and needs less from the neighbours.
SHORT_QUERY_TERMS = 12


@dataclass(frozen=True)
class Ranking:
    scores: dict[int, float]
    # The query's terms in each document that has any; neighbours are scored but not listed here.
    matched: dict[int, set[str]]
    frequency: dict[str, int]
    total: int


def _rarest(frequency: dict[str, int]) -> list[str]:
    chosen: list[str] = []
    room = POSTINGS_BUDGET
    for term in sorted(frequency, key=lambda term: (frequency[term], term))[:MOST_TERMS]:
        room -= frequency[term]
        if chosen and room < 0:
            break
        chosen.append(term)
    return chosen


def _candidates(db: sqlite3.Connection, frequency: dict[str, int], sources: str, values: list[object]) -> list[int]:
    def ask(terms: list[str]) -> list[int]:
        # Words too common to rank in time give their latest documents.
        order = "bm25(postings)" if sum(frequency[term] for term in terms) <= POSTINGS_BUDGET else "rowid DESC"
        # Terms hold no quotes, so no text can become FTS5 syntax.
        match = " OR ".join(f'"{term}"' for term in terms)
        scope = f"AND (rowid >> {PLACE_BITS}) IN (SELECT id FROM sources WHERE {sources})" if sources else ""
        query = f"SELECT rowid FROM postings WHERE postings MATCH ? {scope} ORDER BY {order} LIMIT {CANDIDATES}"
        return [rowid for (rowid,) in db.execute(query, [match, *values])]

    rare = _rarest(frequency)
    found = ask(rare)
    # The rare terms may all belong to other projects.
    rest = sorted(frequency.keys() - set(rare), key=lambda term: (frequency[term], term))[:MOST_TERMS]
    if rest and len(found) < CANDIDATES // 3:
        more = _rarest({term: frequency[term] for term in rest})
        found += ask(more)
        if len(found) < CANDIDATES // 3 and rest[len(more) :]:
            found += ask(rest[len(more) :])
    return list(dict.fromkeys(found))


def rank(db: sqlite3.Connection, terms: list[str], sources: str, values: list[object]) -> Ranking:
    """`sources` is an SQL condition on the table of that name, and `values` its parameters."""
    total, length = db.execute("SELECT docs, terms FROM totals").fetchone()
    asked = Counter(terms)
    lookup = "SELECT term, docs FROM frequency WHERE term IN (SELECT value FROM json_each(?))"
    frequency: dict[str, int] = dict(db.execute(lookup, (json.dumps(list(asked), ensure_ascii=False),)))
    if not frequency:
        return Ranking({}, {}, {}, total)
    weight = {
        term: math.log(1 + (total - docs + 0.5) / (docs + 0.5)) * (1 + math.log(asked[term]))
        for term, docs in frequency.items()
    }
    own: dict[int, float] = {}
    matched: dict[int, set[str]] = {}
    room = CANDIDATE_CHARS
    candidates = json.dumps(_candidates(db, frequency, sources, values))
    fetch = "SELECT docs.rowid, terms FROM json_each(?) AS listed CROSS JOIN docs ON docs.rowid = listed.value"
    for rowid, text in db.execute(fetch, (candidates,)):
        words = text.split()
        counts = Counter(filter(weight.__contains__, words))
        norm = K1 * (1 - B + B * len(words) * total / length)
        own[rowid] = sum(weight[term] * count * (K1 + 1) / (count + norm) for term, count in counts.items())
        matched[rowid] = set(counts)
        if (room := room - len(text)) < 0:
            break
    return Ranking(_with_context(db, own, min(1, SHORT_QUERY_TERMS / len(asked))), matched, frequency, total)


def _with_context(db: sqlite3.Connection, own: dict[int, float], strength: float) -> dict[int, float]:
    best: dict[int, float] = {}
    for rowid, score in own.items():
        best[rowid >> PLACE_BITS] = max(best.get(rowid >> PLACE_BITS, 0), score)
    lookup = "SELECT id FROM sources WHERE scope IS NULL AND id IN (SELECT value FROM json_each(?))"
    conversations = {source for (source,) in db.execute(lookup, (json.dumps(list(best)),))}
    scores = dict(own)
    for rowid, score in own.items():
        if rowid >> PLACE_BITS in conversations:
            for step, share in NEIGHBOURS.items():
                if (rowid + step) >> PLACE_BITS == rowid >> PLACE_BITS:
                    scores[rowid + step] = scores.get(rowid + step, 0) + share * strength * score
    for rowid, score in scores.items():
        # Notes in one file have nothing to do with each other, so each is its own context.
        source = rowid >> PLACE_BITS
        scores[rowid] += CONVERSATION_SHARE * strength * (best[source] if source in conversations else score)
    return scores
