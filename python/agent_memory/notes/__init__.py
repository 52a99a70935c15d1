"""Finding and reading notes in the three scopes: global, project and session (one conversation)."""

from dataclasses import dataclass
from pathlib import Path

from .. import files
from ..failure import Failure
from ..files import Row
from ..store import Store, digest, file_stem, history
from ..store.projects import Reach
from . import markdown

SCOPES = ("global", "project", "session")
BY_MODEL = " —— saved by the model"
SESSION_BUDGET = 2048
SKILLS_HEADING = "Skill notes, to read when they apply"


@dataclass(frozen=True)
class NoteFile:
    scope: str
    # The project's key or the conversation's id; empty for global notes.
    owner: str
    path: Path


@dataclass(frozen=True)
class Note:
    id: str
    scope: str
    entry: markdown.Entry

    def words(self, store: Store) -> str:
        return store.redact(self.entry.wording)

    def shown(self, store: Store) -> Row:
        entry = self.entry
        return {
            "id": self.id,
            "scope": self.scope,
            "text": self.words(store).removesuffix(BY_MODEL),
            "date": entry.date,
            "section": store.redact(entry.section),
            "by": "model" if entry.text.endswith(BY_MODEL) else "person",
        }


def global_file(store: Store) -> NoteFile:
    return NoteFile("global", "", store.global_notes)


def project_file(store: Store, project: str) -> NoteFile:
    return NoteFile("project", project, store.root / "projects" / f"{project}.md")


def session_file(store: Store, session: str) -> NoteFile:
    """Archived notes still apply when their conversation is opened again."""
    stem = file_stem(session)
    current, archived = store.sessions / f"{stem}.md", store.sessions / "archive" / f"{stem}.md"
    return NoteFile("session", stem, archived if archived.exists() and not current.exists() else current)


def all_files(store: Store) -> list[NoteFile]:
    found = [NoteFile("global", "", store.root / "preferences" / name) for name in ("global.md", "merlin.md")]
    found += [NoteFile("project", path.stem, path) for path in files.listing(store.root / "projects", ".md")]
    for folder in (store.sessions, store.sessions / "archive"):
        found += [NoteFile("session", path.stem, path) for path in files.listing(folder, ".md")]
    return found


def project_of(store: Store, file: NoteFile) -> str | None:
    if file.scope != "session":
        return file.owner or None
    return history.project_of(store, file.owner) or markdown.split(files.readable_text(file.path))[0].get("project")


def note_of(file: NoteFile, entry: markdown.Entry) -> Note:
    return Note(f"note-{digest(f'{file.scope} {file.owner} {entry.date} {entry.text}')}", file.scope, entry)


def read(file: NoteFile) -> list[Note]:
    _, body = markdown.split(files.readable_text(file.path))
    return [note_of(file, entry) for entry in markdown.entries(body)]


def find(store: Store, note_id: str) -> tuple[NoteFile, Note]:
    for file in all_files(store):
        for note in read(file):
            if note.id == note_id:
                return file, note
    raise Failure("not_found", "No note has that id. It may have been changed meanwhile.", "Search for it again.")


def applying_files(store: Store, session: str | None, reach: Reach) -> list[NoteFile]:
    own = [session_file(store, session)] if session else []
    return [global_file(store), *(project_file(store, project) for project in reach), *own]


def applying(store: Store, session: str | None, reach: Reach) -> dict[str, list[Note]]:
    found: dict[str, list[Note]] = {scope: [] for scope in SCOPES}
    for file in applying_files(store, session, reach):
        found[file.scope] += read(file)
    return found


def write(file: NoteFile, front: dict[str, str], body: str) -> None:
    if "entries" in front:
        front = front | {"entries": str(markdown.count_entries(body))}
    files.write_text(file.path, markdown.join(front, body))
