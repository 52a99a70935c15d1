"""Notes as one JSON document, to carry them to another machine or another project folder."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

from .. import files, notes
from ..failure import Failure
from ..files import Row
from ..store import Store, is_session_id
from ..store.evidence import one_line
from ..store.projects import Reach
from . import NoteFile, markdown, remember

KIND, VERSION = "dsh-loopx-notes", 1
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_AGAIN = "Give a file that `dsh-loopx memory export` wrote."


@dataclass(frozen=True)
class Group:
    """The notes of one scope and owner."""

    scope: str
    # The conversation's id, for its notes.
    session: str | None
    # The project's key, and its folder where that is known.
    project: str | None
    folder: str | None
    entries: list[markdown.Entry]


def _exported(store: Store, file: NoteFile) -> Row:
    # Read whole, so that a damaged line stops the export instead of going missing.
    front, body = markdown.split(files.read_text(file.path))
    shown = (notes.note_of(file, entry).shown(store) for entry in markdown.entries(body))
    return {
        "scope": file.scope,
        "session": file.owner if file.scope == "session" else None,
        "project": notes.project_of(store, file),
        "folder": store.redact(front.get("folder", "")) or None,
        "notes": [{key: note[key] for key in ("date", "section", "by", "text")} for note in shown],
    }


def export(store: Store, reach: Reach | None) -> Row:
    """Every note, or those of one project and its conversations."""
    # A file under another name, such as an editor's copy, applies nowhere.
    found = [notes.global_file(store), *(file for file in notes.all_files(store) if is_session_id(file.owner))]
    groups = (_exported(store, file) for file in found if not reach or notes.project_of(store, file) in reach)
    return {"kind": KIND, "version": VERSION, "groups": [group for group in groups if group["notes"]]}


def _malformed(where: str, fault: str) -> Failure:
    return Failure("bad_request", f"{where} {fault}, so nothing was imported.", "Correct the file, or export again.")


def _is_optional(value: object, pattern: re.Pattern[str] | None = None) -> bool:
    return value is None or (isinstance(value, str) and (pattern is None or bool(pattern.fullmatch(value))))


def _entries(store: Store, rows: list[object], where: str) -> Iterator[markdown.Entry]:
    for number, row in enumerate(rows, 1):
        note = row if isinstance(row, dict) else {}
        text, date, section = note.get("text"), note.get("date"), note.get("section")
        place = f"Note {number} in {where.lower()}"
        if not (isinstance(text, str) and markdown.tidied(text)):
            raise _malformed(place, "has no text")
        if not _is_optional(date, _DATE):
            raise _malformed(place, "has a date that is not YYYY-MM-DD")
        if not _is_optional(section):
            raise _malformed(place, "has a section that is not text")
        words = markdown.tidied(store.redact(text)) + (notes.BY_MODEL if note.get("by") == "model" else "")
        yield markdown.entry_of(one_line(store.redact(section or "")), date, words)


def _group(store: Store, row: object, where: str) -> Group:
    group = row if isinstance(row, dict) else {}
    scope, session, project, folder, rows = map(group.get, ("scope", "session", "project", "folder", "notes"))
    # These two become file names.
    are_safe = all(name is None or (isinstance(name, str) and is_session_id(name)) for name in (session, project))
    has_owner = {"global": True, "project": project, "session": session}.get(str(scope))
    if not (are_safe and has_owner and _is_optional(folder) and isinstance(rows, list)):
        raise _malformed(where, "lacks a valid scope, project, session or list of notes")
    return Group(str(scope), session, project, folder, list(_entries(store, rows, where)))


def parse(store: Store, text: str) -> list[Group]:
    """Checks and redacts the whole document before anything is written."""
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise _malformed(f"Line {getattr(error, 'lineno', 1)}", "is not JSON, or the file is cut short there") from None
    document = document if isinstance(document, dict) else {}
    version, rows = document.get("version"), document.get("groups")
    if document.get("kind") == KIND and isinstance(version, int) and version > VERSION:
        raise Failure("store_too_new", "A newer release exported these notes.", "Update dsh-loopx-plugin.")
    if document.get("kind") != KIND or version != VERSION or not isinstance(rows, list):
        raise Failure("bad_request", "The file lacks the kind, version or groups of an export.", _AGAIN)
    return [_group(store, row, f"Group {number}") for number, row in enumerate(rows, 1)]


def _file_of(store: Store, group: Group) -> NoteFile:
    if group.scope == "session":
        return notes.session_file(store, str(group.session))
    return notes.project_file(store, str(group.project)) if group.scope == "project" else notes.global_file(store)


def add(store: Store, groups: list[Group]) -> Row:
    """Adds the notes that are not there yet, so importing twice changes nothing."""
    imported, warnings = 0, []
    with store.writing():
        # A file that cannot be rewritten stops this before any is.
        for group in groups:
            files.read_text(_file_of(store, group).path)
        for group in groups:
            file = _file_of(store, group)
            # As they would be exported: a note written by hand may hold a secret.
            held = {one_line(note.words(store)) for note in notes.read(file)}
            given = {one_line(entry.wording): entry for entry in group.entries}
            new = [entry for words, entry in given.items() if words not in held]
            if new:
                warnings += remember.write(store, file, remember.Home(group.project, group.folder), new)[1]
            imported += len(new)
    total = sum(len(group.entries) for group in groups)
    return {"imported": imported, "duplicates": total - imported, "warnings": warnings}
