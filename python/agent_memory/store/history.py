"""Every captured message, one file to a conversation. The working set and the index are derived from these."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from .. import clock, files
from ..files import Row
from . import FORMAT, Store, digest, file_stem
from .projects import Reach, reach_of

MAX_CHARS = 20_000


@dataclass(slots=True)
class Message:
    id: str
    session: str
    seq: int | None
    ts: int | None
    text: str


def message_id(row: Row) -> str:
    """DSH's id, or for old rows that have none, one made from the place in the conversation."""
    if row.get("id") not in (None, ""):
        return str(row["id"])
    place = row.get("seq") if row.get("seq") is not None else row.get("ts") or digest(str(row.get("text")))
    return f"{row.get('session')}:{place}"


def message_of(row: Row) -> Message | None:
    text, session, seq = row.get("text"), row.get("session"), row.get("seq")
    if not isinstance(text, str) or not text.strip():
        return None
    seq = seq if isinstance(seq, int) else None
    return Message(message_id(row), str(session or "unknown"), seq, clock.valid_ms(row.get("ts")), text)


def redacted(store: Store, row: Row) -> Message | None:
    message = message_of(row)
    if message:
        # Redact first: clipping can cut a key below the length its pattern needs.
        message.text = store.redact(message.text).strip()[:MAX_CHARS]
    return message


def path_of(store: Store, session: str) -> Path:
    return store.history / f"{file_stem(session)}.jsonl"


def header_of(path: Path) -> Row:
    try:
        with path.open("rb") as file:
            return files.parse_object(file.readline()) or {}
    except FileNotFoundError:
        return {}


def read(path: Path) -> Iterator[Message]:
    session = str(header_of(path).get("session") or path.stem)
    try:
        with path.open("rb") as file:
            for row in files.parse_rows(file):
                row["session"] = session
                if message := message_of(row):
                    yield message
    except FileNotFoundError:
        return


def write(store: Store, session: str, project: str | None, messages: Iterable[Message]) -> None:
    header: Row = {"version": FORMAT, "session": session, "project": project}
    rows = ({"id": m.id, "seq": m.seq, "ts": m.ts, "text": m.text} for m in messages)
    files.write_rows(path_of(store, session), chain([header], rows))


def project_of(store: Store, session: str) -> str | None:
    project = header_of(path_of(store, session)).get("project")
    return project if isinstance(project, str) else None


def reach_for(store: Store, session: str | None, cwd: str | None) -> Reach:
    """By the folder, or without one, by what is stored of the conversation."""
    if cwd:
        return reach_of(store, cwd)
    project = project_of(store, session) if session else None
    return (project,) if project else ()
