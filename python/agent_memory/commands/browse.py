"""Search for the Memory tab: each hit with the words that matched, and where it was said."""

import datetime
import re
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from .. import files, notes
from ..files import Row
from ..notes import markdown
from ..search import MAX_HITS, Query, dates, index, search, wanted
from ..search.terms import is_unspaced, terms_of_each
from ..store import Store, history, projects
from ..store.evidence import one_line

HIT_CHARS, _OPENING_CHARS = 600, 60
_WORD = re.compile(r"[^\W_\u0e00-\u0e7f\u3040-\ud7af\uf900-\ufaff]+")


def _marks(text: str, terms: set[str]) -> list[str]:
    words = sorted(set(_WORD.findall(text)))
    spaced = [word for word, own in zip(words, terms_of_each(words), strict=True) if terms.intersection(own)]
    unspaced = sorted(term for term in terms if is_unspaced(term) and term in text)
    # Single characters would speckle the text.
    return spaced + ([term for term in unspaced if len(term) > 1] or unspaced)


def _opening(store: Store, session: str | None) -> str | None:
    first = next(history.read(history.path_of(store, session)), None) if session else None
    if first is None:
        return None
    text = one_line(store.redact(first.text))
    return text if len(text) <= _OPENING_CHARS else f"{text[:_OPENING_CHARS]}…"


def _unlisted_name(store: Store, project: str) -> str:
    front, _ = markdown.split(files.readable_text(notes.project_file(store, project).path))
    return Path(front.get("folder", "")).name or project.rpartition("-")[0]


def _marked(hits: list[Row], query: str) -> list[Row]:
    """Ranking also lifts the messages around a match, since one may be its answer. Those go last."""
    with closing(index.of_texts(hit["text"] for hit in hits)) as db:
        # With the words that a prefix or an abbreviation stands for.
        terms = {form for word in wanted.read(db, query).words for form in word.forms}
    days = set(dates.in_query(query, datetime.date.today()))
    for hit in hits:
        hit["marks"] = _marks(hit["text"], terms)
        hit["nearby"] = hit["kind"] == "message" and not hit["marks"] and days.isdisjoint(dates.of_day(hit["date"]))
    return sorted(hits, key=lambda hit: hit["nearby"])


def browse(store: Store, query: Query, session: str | None) -> Row:
    hits = _marked(search(store, replace(query, limit=MAX_HITS, chars=HIT_CHARS)), query.text)
    shown, names = hits[: query.limit], projects.names(store)
    note_files = notes.all_files(store) if any(hit["kind"] == "note" for hit in shown) else []
    noted = {note.id: (file, note) for file in note_files for note in notes.read(file)}
    applying = notes.applying_files(store, session, query.reach)
    for hit in shown:
        file, note = noted.get(hit["id"], (None, None))
        project = notes.project_of(store, file) if file else history.project_of(store, hit["session"])
        hit["project"] = store.redact(names.get(project) or _unlisted_name(store, project)) if project else None
        hit["appliesHere"] = file in applying
        hit["opening"] = _opening(store, hit["session"])
        hit["note"] = note.shown(store) if note else None
    return {"hits": shown, "rest": "more" if hits[query.limit :] else "capped" if len(hits) == MAX_HITS else "none"}
