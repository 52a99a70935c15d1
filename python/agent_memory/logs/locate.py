"""Finds each conversation's newest log. Folder names are never decoded: a log's header says whose it is."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass

_LOG = re.compile(r"session(?:\.v(\d+))?\.jsonl(?:\.zstd?)?")
_SQLITE = "this DSH keeps conversations in SQLite; the plugin reads them through DSH while it runs"


@dataclass(slots=True)
class Log:
    session: str
    name: str
    path: str
    size: int
    mtime_ns: int


def find_logs(folder: str, problems: list[dict[str, str]], depth: int = 2) -> Iterator[Log]:
    """`folder` is DSH's sessions folder, one project's or one conversation's."""
    try:
        with os.scandir(folder) as found:
            entries = list(found)
        named = [(int(match[1] or 0), entry) for entry in entries if (match := _LOG.fullmatch(entry.name))]
        if named:
            # A log's older formats stay beside it after an upgrade.
            _, entry = max(named, key=lambda pair: (pair[0], pair[1].stat().st_mtime_ns))
            stat = entry.stat()
            yield Log(folder.rpartition(os.sep)[2], entry.name, entry.path, stat.st_size, stat.st_mtime_ns)
            return
    except OSError as error:
        problems.append({"file": folder, "reason": error.strerror or "cannot be listed"})
        return
    for entry in sorted(entries, key=lambda entry: entry.name):
        if entry.name == ".segments":
            problems.append({"file": entry.path, "reason": _SQLITE})
        elif depth and entry.is_dir():
            yield from find_logs(entry.path, problems, depth - 1)
        elif entry.name.startswith("session.") and ".jsonl" in entry.name:
            problems.append({"file": entry.path, "reason": "a log format that this release does not know"})
