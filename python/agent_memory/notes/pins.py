"""The text recalled for a conversation, kept so that its system prompt stays the same across restarts.

A pin also lists the matches in that text. When it expires they stay, so that the next text can still have them.
"""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from .. import clock, files, notes
from ..files import Row
from ..store import FORMAT, Store, digest, file_stem, tombstones
from ..store.projects import Reach


@dataclass(frozen=True)
class Pin:
    text: str
    # The ids of the notes and messages in the text.
    holds: list[str]
    # The matches, each as its `id` and `line`.
    found: list[Row]
    tag: object


def _path(store: Store, session: str) -> Path:
    return store.root / "pins" / f"{file_stem(session)}.json"


def revision(store: Store, session: str, reach: Reach) -> str:
    """Changes when text that was just recalled may be out of date."""
    paths = [tombstones.path_of(store), notes.session_file(store, session).path]
    paths += [notes.project_file(store, project).path for project in reach]
    return digest(" ".join(map(files.signature, paths)))


def _found_in(pin: Row) -> list[Row]:
    found = pin.get("found")
    items = (item for item in (found if isinstance(found, list) else []) if isinstance(item, dict))
    return [item for item in items if isinstance(item.get("id"), str) and isinstance(item.get("line"), str)]


def _redacted(store: Store, found: list[Row]) -> list[Row]:
    return [{"id": item["id"], "line": store.redact(item["line"])} for item in found]


def get(store: Store, session: str) -> Row:
    pin = files.read_object(_path(store, session))
    if pin.get("version") != FORMAT:
        return {"pin": None, "found": []}
    found = _redacted(store, _found_in(pin)) if "found" in pin else None
    if not isinstance(pin.get("text"), str):
        return {"pin": None, "found": found}
    rest = {key: pin.get(key) for key in ("holds", "tag", "at")}
    return {"pin": {"text": store.redact(pin["text"]), **rest}, "found": found}


def put(store: Store, session: str, reach: Reach, pin: Pin, seen: str | None) -> Row | None:
    """None when the store has changed since the revision `seen`, or the text holds a forgotten message."""
    found = _redacted(store, _found_in({"found": pin.found}))
    row = {"version": FORMAT, "text": store.redact(pin.text), "holds": pin.holds, "found": found, "tag": pin.tag}
    with store.writing():
        forgotten = tombstones.Tombstones(store)
        # Forgetting marks a message first and clears the pins last, so the old pin may have been read in between.
        if seen not in (None, revision(store, session, reach)) or not forgotten.messages.isdisjoint(pin.holds):
            _keep_only(_path(store, session), found, forgotten.messages | forgotten.notes)
            return None
        files.write_object(_path(store, session), row | {"at": clock.now_ms()})
        kept: Row = get(store, session)["pin"]
        return kept


def _keep_only(path: Path, found: list[Row], but: Collection[str] = ()) -> None:
    if kept := [item for item in found if item["id"] not in but]:
        files.write_object(path, {"version": FORMAT, "holds": [item["id"] for item in kept], "found": kept})
    else:
        path.unlink(missing_ok=True)


def expire(store: Store, session: str) -> None:
    _keep_only(_path(store, session), _found_in(files.read_object(_path(store, session))))


def drop(store: Store, session: str) -> None:
    _path(store, session).unlink(missing_ok=True)


def expire_holding(store: Store, ids: Collection[str]) -> None:
    for path in files.listing(store.root / "pins", ".json"):
        pin = files.read_object(path)
        holds = pin.get("holds")
        if not isinstance(holds, list) or any(held in ids for held in holds):
            _keep_only(path, _found_in(pin), ids)
