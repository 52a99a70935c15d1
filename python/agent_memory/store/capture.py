"""Adds redacted messages to the store, once each, whether they come live, from a log or from an older store."""

from dataclasses import dataclass, field
from pathlib import Path

from .. import files
from ..files import Row
from . import FORMAT, Store, evidence, history
from .history import Message
from .projects import note_names
from .tombstones import Tombstones


@dataclass
class Conversation:
    project: str | None = None
    # The project's folder, where that was just seen.
    folder: str | None = None
    log: str = "live"
    # Up to this seq, dsh-agent-memory has passed the messages through the working set and its ledger already.
    counted: int = -1
    messages: list[Message] = field(default_factory=list)


Batch = dict[str, Conversation]


def by_time(message: Message) -> tuple[int, int]:
    return message.ts or 0, message.seq or 0


def add(store: Store, batch: Batch, *, live: bool = False, ledger: bool = True) -> tuple[int, int]:
    """Returns the numbers of new messages and new signals. Call it with the lock held."""
    tombstones = Tombstones(store)
    new: dict[str, Message] = {}
    changed: list[tuple[str, str | None, list[Message]]] = []
    for session, conversation in batch.items():
        held = {message.id: message for message in history.read(history.path_of(store, session))}
        known_project = history.project_of(store, session)
        differs = bool(held and conversation.project and not known_project)
        for message in conversation.messages:
            if message.id not in held and not tombstones.covers(message):
                held[message.id], differs = message, True
                if message.seq is None or message.seq > conversation.counted:
                    new[message.id] = message
        if differs:
            changed.append((session, known_project or conversation.project, sorted(held.values(), key=by_time)))
    signals = 0
    if new:
        # A fork starts with copies of its parent's messages.
        for row in files.read_rows(store.human) if ledger else []:
            if (copy := new.get(history.message_id(row))) and copy.session != row.get("session"):
                del new[copy.id]
        ordered = sorted(new.values(), key=by_time)
        signals = evidence.add(store, ordered, {session: c.log for session, c in batch.items()}, ledger=ledger)
        if live:
            evidence.add_live(store, ordered)
            mark_adopted(store)
    # History goes last: after a kill, the retry still sees these messages as new and completes the working set.
    for session, project, messages in changed:
        history.write(store, session, project, messages)
    note_names(store, {conversation.folder for conversation in batch.values() if conversation.folder})
    return len(new), signals


def mark_adopted(store: Store) -> None:
    files.write_object(store.marker, {"version": FORMAT, "adopted": files.signature(store.live)})


def _cursors_path(store: Store) -> Path:
    return store.root / "cursors.json"


def read_cursors(store: Store) -> Row:
    cursors = files.read_object(_cursors_path(store)).get("cursors")
    return cursors if isinstance(cursors, dict) else {}


def save_cursors(store: Store, changes: Row) -> None:
    """A cursor of None is removed."""
    if changes:
        cursors = {key: value for key, value in (read_cursors(store) | changes).items() if value is not None}
        files.write_object(_cursors_path(store), {"version": FORMAT, "cursors": cursors})
