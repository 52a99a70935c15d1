"""Reads what is new in one log: the person's messages, redacted, and the log's entry for state.json."""

from collections import Counter
from pathlib import Path

from .. import clock
from ..files import Row
from ..store import Store, history
from ..store.capture import Conversation
from ..store.projects import folder_of, project_key
from .frames import Damaged, Decoder, Unreadable
from .locate import Log
from .reader import Reader, tail_mark, typed_text


def _take_header(entry: Row, header: Row, log: Log, folder: str | None) -> None:
    entry["session"] = str(header.get("id") or log.session)
    entry["project"] = project_key(folder) if folder else None
    entry["created"] = clock.valid_ms(header.get("createdAt"))
    entry["subagent"] = header.get("origin") == "subagent" or bool(header.get("delegationDepth"))


def _resumed(log: Log, old: Row) -> Row:
    offset = old.get("offset")
    if isinstance(offset, int) and 0 < offset <= log.size and old.get("tail") == tail_mark(Path(log.path), offset):
        return {key: value for key, value in old.items() if key != "problem"}
    return {"offset": 0, "last_seq": -1, "title": "", "tools": {}, "counted": old.get("counted", -1)}


def read_log(store: Store, log: Log, old: Row, decoder: Decoder) -> tuple[Row, Conversation]:
    """A log that cannot be read to its end gives the messages before the fault, and `problem` in its entry."""
    path, entry = Path(log.path), _resumed(log, old)
    reader = Reader(path, entry["offset"], log.size, decoder)
    found = Conversation(log=log.name, counted=entry["counted"])
    tools: Counter[str] = Counter(entry["tools"])
    counted = max(entry["last_seq"], entry["counted"])
    try:
        for event in reader.events():
            kind, data, seq = event.get("type"), event.get("data"), event.get("seq")
            if kind == "session":
                cwd = event.get("cwd")
                found.folder = folder_of(store, cwd) if cwd and isinstance(cwd, str) else None
                _take_header(entry, event, log, found.folder)
            if not isinstance(data, dict):
                continue
            if "session" not in entry:
                break
            if isinstance(seq, int):
                entry["last_seq"] = max(seq, entry["last_seq"])
            if kind == "tool/call" and not (isinstance(seq, int) and seq <= counted):
                tools[str(data.get("name"))[:80]] += 1
            elif entry["subagent"]:
                continue
            elif kind == "session/title":
                entry["title"] = _title(store, data)
            elif kind == "user/message":
                row = {"id": data.get("id"), "session": entry["session"], "seq": seq, "ts": event.get("time")}
                if message := history.redacted(store, row | {"text": typed_text(data)}):
                    found.messages.append(message)
        if "session" not in entry and (reader.offset or not reader.torn) and log.size:
            raise Damaged("it does not start with a DSH session header")
        if reader.skipped_lines:
            raise Damaged(f"{reader.skipped_lines} message lines are damaged or over 24 MB")
        entry |= {"offset": reader.offset, "tail": tail_mark(path, reader.offset)}
    except Unreadable as error:
        entry |= {"problem": str(error), "offset": 0 if isinstance(error, Damaged) else None}
    found.project = entry.get("project")
    stamp = {"size": log.size, "mtime": log.mtime_ns // 10**9, "mtime_ns": log.mtime_ns}
    return entry | stamp | {"tools": dict(tools), "torn": reader.torn}, found


def _title(store: Store, data: Row) -> str:
    # DSH's fallback title is the first message cut short, and half a key no longer looks like one.
    source = data.get("source")
    if isinstance(source, dict) and source.get("kind") == "fallback":
        return ""
    return store.redact(str(data.get("title") or ""))[:200]
