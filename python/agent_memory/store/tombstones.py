"""The ids of what was forgotten, so that no scan or backfill brings it back."""

from collections.abc import Iterable
from pathlib import Path

from .. import files
from . import FORMAT, Store
from .history import Message


def path_of(store: Store) -> Path:
    return store.root / "forgotten.jsonl"


class Tombstones:
    def __init__(self, store: Store) -> None:
        rows = files.read_rows(path_of(store))
        self.messages = {str(row["message"]) for row in rows if "message" in row}
        self.notes = {str(row["note"]) for row in rows if "note" in row}
        self.conversations = {str(row["conversation"]) for row in rows if "conversation" in row}
        # DSH makes a conversation's title from its messages.
        self.untitled = self.conversations | {str(row["untitled"]) for row in rows if "untitled" in row}

    def covers(self, message: Message) -> bool:
        return message.id in self.messages or message.session in self.conversations


def announce(store: Store) -> None:
    """Replaces the file, once the pins are cleared. A running DSH then looks at its prompts again."""
    add(store)


def add(store: Store, **ids: Iterable[str]) -> None:
    rows = [{"version": FORMAT, kind: value} for kind, values in ids.items() for value in sorted(values)]
    files.write_rows(path_of(store), files.read_rows(path_of(store)) + rows)
