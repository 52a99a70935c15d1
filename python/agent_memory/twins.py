"""A note's twins: stored messages with its very words, which would bring it back as a match."""

from collections.abc import Collection, Iterator

from . import files, notes
from .notes import Note, NoteFile, markdown
from .store import FORMAT, Store, history
from .store.evidence import one_line
from .store.history import Message


def _promoted(store: Store) -> set[str]:
    return {str(row.get("message")) for row in files.read_rows(store.promoted)}


def mark_promoted(store: Store, message_id: str) -> None:
    """The note may go to another project than the message's, and stays its twin there."""
    with store.writing():
        ids = sorted(_promoted(store) | {message_id})
        files.write_rows(store.promoted, ({"version": FORMAT, "message": each} for each in ids))


def _plain(text: str) -> str:
    return one_line(markdown.tidied(text)).removesuffix(notes.BY_MODEL)


def of(store: Store, file: NoteFile, note: Note, here: Collection[str]) -> Iterator[tuple[str | None, Message]]:
    """Each with its project. `here` are the projects that reach the conversation in which the person asks."""
    wordings, promoted = {_plain(note.entry.wording), _plain(note.words(store))}, _promoted(store)
    own = notes.project_of(store, file)
    projects = {*here} if own in here else {own} - {None}
    for path in files.listing(store.history, ".jsonl"):
        project = history.header_of(path).get("project")
        is_near = file.scope == "global" or project in projects or path.stem == file.owner
        for message in history.read(path) if is_near or promoted else ():
            is_promoted = message.id in promoted
            # Making the note redacted it again, perhaps of a secret that was not known before.
            text = store.redact(message.text) if is_promoted else message.text
            if (is_near or is_promoted) and _plain(text) in wordings:
                yield project, message
