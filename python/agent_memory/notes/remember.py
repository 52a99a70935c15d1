"""Saving a note."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from .. import clock, files, notes
from ..failure import Failure
from ..store import FORMAT, Store, history, projects
from ..store.evidence import one_line
from . import Note, NoteFile, agents_md, housekeeping, markdown, pins

MAX_CHARS = 4000
_QUICK, _AGREED = "即时记录", "约定"
_TITLES = {"global": "# Global notes\n", "project": "# Project notes\n", "session": "# 本对话记忆\n"}


@dataclass(frozen=True)
class Draft:
    text: str
    scope: str
    by: str = "person"
    session: str | None = None
    cwd: str | None = None
    section: str | None = None
    evidence: str | None = None


@dataclass(frozen=True)
class Home:
    """The project that a notes file belongs to, as far as it is known."""

    project: str | None = None
    folder: str | None = None


@dataclass(frozen=True)
class Saved:
    note: Note
    path: Path
    line: str
    journal: Path
    duplicate: bool
    redacted: int
    warnings: list[str]


def file_for(store: Store, draft: Draft) -> NoteFile:
    if draft.scope not in notes.SCOPES:
        raise Failure("bad_request", "That is not a scope.", "Use global, project or session.")
    if draft.scope == "global":
        if draft.by != "person":
            raise Failure("not_allowed", "Only a person saves global notes.", "Save it for this project instead.")
        return notes.global_file(store)
    if draft.scope == "session":
        if not draft.session:
            raise Failure("bad_request", "No conversation was named.", "Pass --session, or set DSH_SESSION_ID.")
        return notes.session_file(store, draft.session)
    if project := home_of(store, draft).project:
        return notes.project_file(store, project)
    raise Failure("bad_request", "This conversation has no project folder.", "Save the note for the conversation.")


def words_of(store: Store, draft: Draft) -> tuple[str, int]:
    if not markdown.tidied(draft.text).strip():
        raise Failure("bad_request", "The note is empty.", "Give the text to remember.")
    parts = [part for part in (draft.text, draft.evidence) if part and part.strip()]
    if sum(map(len, parts)) > MAX_CHARS:
        raise Failure("too_large", f"A note holds at most {MAX_CHARS:,} characters.", "Shorten it, or split it up.")
    cleaned = [store.redact_counted(part) for part in parts]
    text = " —— ".join(markdown.tidied(text) for text, _ in cleaned)
    return text + (notes.BY_MODEL if draft.by == "model" else ""), sum(count for _, count in cleaned)


def home_of(store: Store, draft: Draft) -> Home:
    if draft.cwd:
        folder = projects.folder_of(store, draft.cwd)
        return Home(projects.project_key(folder), folder)
    return Home(history.project_of(store, draft.session) if draft.session else None)


def _front_matter(store: Store, file: NoteFile, home: Home, old: dict[str, str]) -> dict[str, str]:
    if file.scope == "global":
        return old
    owner = {file.scope: file.owner}
    if file.scope == "project" and home.folder:
        owner["folder"] = one_line(store.redact(home.folder))
    elif home.project:
        owner["project"] = home.project
    return owner | {"created": clock.today(), "entries": "0", "version": str(FORMAT)} | old | {"updated": clock.today()}


def journal_label(file: NoteFile) -> str:
    return {"global": "全局", "project": f"项目 {file.owner}", "session": f"会话 {file.owner[:20]}"}[file.scope]


def _journal(store: Store) -> Path:
    return store.root / "journal" / f"{clock.today()[:7]}.md"


def _usual_section(file: NoteFile) -> str:
    return _QUICK if file.scope == "global" else _AGREED


def write(
    store: Store, file: NoteFile, home: Home, entries: Sequence[markdown.Entry], without: Sequence[markdown.Entry] = ()
) -> tuple[Path, list[str]]:
    """Puts each entry first in its section. Returns the file's path, and warnings. Call it with the lock held."""
    now, journal = clock.this_minute(), _journal(store)
    front, body = markdown.split(files.read_text(file.path) or _TITLES[file.scope])
    logged = [(files.read_text(journal) or f"# {now[:7]}\n\n").removesuffix("\n")]
    if file.path.parent == store.sessions / "archive":
        file = replace(file, path=file.path.replace(store.sessions / file.path.name))
    sections: dict[str, list[markdown.Entry]] = {}
    for entry in entries:
        sections.setdefault(entry.section or _usual_section(file), []).append(entry)
    body = markdown.without(body, list(without))
    for section, listed in sections.items():
        body = markdown.insert(body, section, "\n".join(entry.bullet for entry in listed))
        event = f"- {now} 即时记录（{journal_label(file)}）→ `{store.redact(section)}`："
        logged += (event + entry.text for entry in listed)
    notes.write(file, _front_matter(store, file, home, front), body)
    files.write_text(journal, "\n".join([*logged, ""]))
    projects.note_names(store, [home.folder] if home.folder else [])
    if file.scope == "session":
        housekeeping.index_sessions(store)
    return file.path, agents_md.update(store)[1] if file.scope == "global" else []


def keep(store: Store, file: NoteFile, home: Home, entry: markdown.Entry, instead_of: Note | None = None) -> Saved:
    """Adds a note unless the file has it already. Call it with the lock held."""
    for note in notes.read(file):
        if note != instead_of and note.entry.text in (entry.text, entry.text.removesuffix(notes.BY_MODEL)):
            return Saved(note, file.path, entry.bullet, _journal(store), True, 0, [])
    note = notes.note_of(file, entry)
    # Only its line breaks differ, so the old one could not be told from it afterwards.
    twin = [instead_of.entry] if instead_of and instead_of.id == note.id else []
    path, warnings = write(store, file, home, [entry], twin)
    return Saved(note, path, entry.bullet, _journal(store), False, 0, warnings)


def _section_for(file: NoteFile, given: str | None) -> str:
    body, usual = files.readable_text(file.path), _usual_section(file)
    wanted = (given or "").strip() or usual
    fallback = usual if wanted == usual else _QUICK
    return markdown.find_section(body, wanted) or markdown.find_section(body, fallback) or fallback


def save(store: Store, draft: Draft) -> Saved:
    file_for(store, draft)
    text, redacted = words_of(store, draft)
    with store.writing():
        file = file_for(store, draft)
        entry = markdown.entry_of(_section_for(file, draft.section), clock.today(), text)
        saved = keep(store, file, home_of(store, draft), entry)
        if draft.by == "person" and draft.session:
            pins.expire(store, draft.session)
    return replace(saved, redacted=redacted)
