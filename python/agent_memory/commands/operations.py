"""What the plugin can ask of the worker. docs/architecture.md describes its protocol."""

import sqlite3
import sys
from collections.abc import Callable
from typing import TypeVar

from .. import clock, correct, forget, notes, twins
from ..failure import Failure
from ..files import Row
from ..legacy import adoption
from ..notes import housekeeping, pins, remember
from ..recall import lines, matches, withdrawn
from ..search import HIT_CHARS, Query, index, search
from ..store import Store, capture, history
from ..store.projects import Reach, folder_of, project_key
from . import panel
from .browse import browse

PROTOCOL = 1
T = TypeVar("T")


def optional(request: Row, name: str, kind: type[T]) -> T | None:
    value = request.get(name)
    if value is None or (type(value) is kind and not (isinstance(value, int) and value < 0)):
        return value
    raise Failure("bad_request", f"`{name}` has the wrong type or is negative.", f"Send {kind.__name__}.")


def required(request: Row, name: str, kind: type[T]) -> T:
    value = optional(request, name, kind)
    if value is None:
        raise Failure("bad_request", f"`{name}` is missing.", f"Send {kind.__name__}.")
    return value


def _items(request: Row, name: str, kind: type[T]) -> list[T]:
    return [required({name: item}, name, kind) for item in optional(request, name, list) or []]


def _number(request: Row, name: str, default: int) -> int:
    value = optional(request, name, int)
    return default if value is None else value


def _reach(store: Store, request: Row) -> Reach:
    return history.reach_for(store, optional(request, "session", str), optional(request, "cwd", str))


def _hello(store: Store, _: Row) -> Row:
    store.redact("warm")
    return {"protocol": PROTOCOL, "python": sys.version.split()[0], "sqlite": sqlite3.sqlite_version}


def _capture(store: Store, request: Row) -> Row:
    rows, cursors = _items(request, "messages", dict), optional(request, "cursors", dict) or {}
    live = not optional(request, "backfill", bool)
    batch: capture.Batch = {}
    for row in rows:
        conversation = batch.setdefault(required(row, "session", str), capture.Conversation())
        if not conversation.folder and (cwd := optional(row, "cwd", str)):
            conversation.folder = folder_of(store, cwd)
            conversation.project = project_key(conversation.folder)
        if message := history.redacted(store, row):
            message.ts = clock.now_ms() if live and message.ts is None else message.ts
            conversation.messages.append(message)
    stored = 0
    if batch or cursors:
        with store.writing():
            adoption.adopt(store)
            stored, _ = capture.add(store, batch, live=live)
            capture.save_cursors(store, cursors)
    return {"stored": stored, "skipped": len(rows) - stored}


def _note(store: Store, request: Row) -> Row:
    text, scope, by = (required(request, name, str) for name in ("text", "scope", "by"))
    if by not in ("person", "model"):
        raise Failure("bad_request", "`by` is neither person nor model.", "Say who saves the note.")
    more = (optional(request, name, str) for name in ("session", "cwd", "section", "evidence"))
    return _saved(store, remember.save(store, remember.Draft(text, scope, by, *more)))


def _saved(store: Store, saved: remember.Saved) -> Row:
    note = saved.note.shown(store)
    return {"note": note, "duplicate": saved.duplicate, "redacted": saved.redacted, "warnings": saved.warnings}


def _draft_here(request: Row, text: str, scope: str) -> remember.Draft:
    return remember.Draft(text, scope, "person", optional(request, "session", str), optional(request, "cwd", str))


def _change_note(store: Store, request: Row) -> Row:
    text, scope = optional(request, "text", str), optional(request, "scope", str)
    saved, left = correct.change(store, required(request, "note", str), text, scope, _draft_here(request, "", ""))
    return _saved(store, saved) | {"twinsLeft": left}


def _promote(store: Store, request: Row) -> Row:
    identity, path = required(request, "message", str), history.path_of(store, required(request, "from", str))
    text = next((message.text for message in history.read(path) if message.id == identity), None)
    if text is None:
        raise Failure("not_found", "The store no longer has that message.", "Add the note yourself.")
    scope = "project" if _reach(store, request) else "session"
    twins.mark_promoted(store, identity)
    return _saved(store, remember.save(store, _draft_here(request, text, scope)))


def _forget(store: Store, request: Row) -> Row:
    named = [optional(request, name, str) for name in ("note", "message", "conversation")]
    note_ids, message_ids, sessions = ([value] if value else [] for value in named)
    if len(note_ids + message_ids + sessions) != 1:
        raise Failure("bad_request", "Name one thing to forget.", "Send `note`, `message` or `conversation`.")
    asked_in, here = optional(request, "session", str), _reach(store, request)
    return forget.forget(
        store, note_ids=note_ids, message_ids=message_ids, sessions=sessions, asked_in=asked_in, here=here
    )


def _query(store: Store, request: Row) -> Query:
    everywhere = bool(optional(request, "allProjects", bool))
    text, limit = required(request, "query", str), _number(request, "limit", 10)
    return Query(text, _reach(store, request), limit, everywhere, chars=_number(request, "maxChars", HIT_CHARS))


def _notes(store: Store, request: Row) -> Row:
    found = notes.applying(store, optional(request, "session", str), _reach(store, request))
    return {scope: [note.shown(store) for note in each] for scope, each in found.items()}


def _fitted_notes(store: Store, request: Row, found: dict[str, list[notes.Note]]) -> tuple[Row, list[notes.Note]]:
    """Each scope's lines, and the notes that did not fit. A budget of 0 asks for none of a scope's notes."""
    parts: Row = {}
    left_out = []
    for scope in ("session", "project"):
        budget = _number(request, f"{scope}Bytes", notes.SESSION_BUDGET)
        parts[scope] = lines.of_notes(store, found[scope], budget)
        left_out += lines.left_out(found[scope], parts[scope]) if budget else []
    return parts, left_out


def _recall_notes(store: Store, request: Row) -> Row:
    session, reach = required(request, "session", str), _reach(store, request)
    revision = pins.revision(store, session, reach)
    parts, left_out = _fitted_notes(store, request, notes.applying(store, session, reach))
    return parts | {"revision": revision, "leftOut": [note.id for note in left_out]}


def _recall_matches(store: Store, request: Row) -> Row:
    text, session = required(request, "query", str), required(request, "session", str)
    limit, budget = _number(request, "limit", 5), _number(request, "bytes", notes.SESSION_BUDGET)
    query = Query(text, _reach(store, request), limit, recall_for=session, chars=max(budget // 3, 100))
    found = notes.applying(store, session, query.reach)
    noted = [note for each in found.values() for note in each]
    return matches.of(store, query, budget, noted, _fitted_notes(store, request, found)[1])


def _withdrawn(store: Store, request: Row) -> Row:
    quotes = withdrawn.Quotes(*(_items(request, name, str) for name in ("notes", "messages", "blocks", "messageIds")))
    return {"count": withdrawn.count(store, optional(request, "session", str), _reach(store, request), quotes)}


def _pin_set(store: Store, request: Row) -> Row:
    session, text = required(request, "session", str), required(request, "text", str)
    pin = pins.Pin(text, _items(request, "holds", str), _items(request, "found", dict), request.get("tag"))
    return {"pin": pins.put(store, session, _reach(store, request), pin, optional(request, "revision", str))}


def _housekeep(store: Store, _: Row) -> Row:
    if not store.root.exists():
        return {"sessionMemories": 0, "sessionsArchived": 0, "agentsMd": "none", "warnings": []}
    with store.writing():
        adoption.adopt(store)
        return housekeeping.run(store)


# Each lane answers in order. Notes are read in a lane that never waits for a lock or for the index.
OPERATIONS: dict[str, tuple[str, Callable[[Store, Row], Row]]] = {
    "hello": ("read", _hello),
    "notes": ("read", _notes),
    "recall.notes": ("read", _recall_notes),
    "pin.get": ("read", lambda store, request: pins.get(store, required(request, "session", str))),
    "redact": ("read", lambda store, request: {"text": store.redact(required(request, "text", str))}),
    "status": ("read", lambda store, _: panel.status(store)),
    "data": ("read", lambda store, r: panel.data(store, required(r, "kind", str), optional(r, "session", str))),
    "capture": ("write", _capture),
    "note": ("write", _note),
    "note.change": ("write", _change_note),
    "note.promote": ("write", _promote),
    "forget": ("write", _forget),
    "deleted": ("write", lambda store, r: {"messages": forget.confirm_deleted(store, _items(r, "sessions", str))}),
    "pin.set": ("write", _pin_set),
    "housekeep": ("write", _housekeep),
    "recall.withdrawn": ("audit", _withdrawn),
    "search": ("index", lambda store, request: {"hits": search(store, _query(store, request))}),
    "browse": ("index", lambda store, r: browse(store, _query(store, r), optional(r, "session", str))),
    "recall.matches": ("index", _recall_matches),
    "index": ("index", lambda store, _: {"documents": index.refresh(store)}),
}
