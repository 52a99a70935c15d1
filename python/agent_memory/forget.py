"""Removes notes, messages and conversations from every file of ours."""

from collections.abc import Collection
from dataclasses import dataclass, field

from . import files, notes, twins
from .failure import Failure
from .files import Row
from .legacy import adoption
from .notes import housekeeping, markdown, pins
from .notes.remember import journal_label
from .search import index
from .store import Store, capture, file_stem, history, tombstones
from .store.evidence import one_line
from .store.projects import Reach

# Reports and lists quote the start of a text.
_QUOTE_CHARS = 40


@dataclass
class _Gone:
    messages: set[str] = field(default_factory=set)
    notes: set[str] = field(default_factory=set)
    sessions: set[str] = field(default_factory=set)
    # (conversation, start of the text) of each message, and the start of each note.
    said: set[tuple[str, str]] = field(default_factory=set)
    noted: set[str] = field(default_factory=set)


def _quotes(store: Store, text: str) -> set[str]:
    return {one_line(form)[:_QUOTE_CHARS].strip() for form in (text, store.redact(text))} - {""}


def _from_history(store: Store, gone: _Gone, ids: Collection[str], sessions: Collection[str]) -> None:
    paths = files.listing(store.history, ".jsonl") if ids else [history.path_of(store, each) for each in sessions]
    for path in paths:
        held = list(history.read(path))
        kept = [message for message in held if message.id not in ids and message.session not in sessions]
        if len(kept) == len(held):
            continue
        for message in held:
            if message.id in ids or message.session in sessions:
                gone.messages.add(message.id)
                gone.sessions.add(message.session)
                gone.said |= {(message.session, quote) for quote in _quotes(store, message.text[:400])}
        if kept:
            history.write(store, held[0].session, history.project_of(store, held[0].session), kept)
        else:
            path.unlink()


def _from_evidence(store: Store, gone: _Gone, ids: Collection[str], sessions: Collection[str]) -> None:
    for path in (store.human, store.live, store.agent_prompts, store.signals):
        rows, kept = files.read_rows(path), []
        for row in rows:
            session, text = str(row.get("session")), str(row.get("text") or "")
            # An old signal may have no id, and is then known only by its words.
            quoted = not row.get("id") and path == store.signals and _is_said(gone, session, text)
            if history.message_id(row) in ids or session in sessions or quoted:
                gone.messages |= set() if quoted else {history.message_id(row)}
                gone.sessions.add(session)
                gone.said |= {(session, quote) for quote in _quotes(store, text)}
            else:
                kept.append(row)
        if len(kept) < len(rows):
            files.write_rows(path, kept)
    if store.signals_page.exists():
        lines = files.read_generated(store.signals_page).split("\n")
        kept_lines = [line for line in lines if not _is_signal_of(line, gone, sessions)]
        files.write_text(store.signals_page, "\n".join(kept_lines))


def _is_said(gone: _Gone, session: str, text: str) -> bool:
    return (session, one_line(text)[:_QUOTE_CHARS].strip()) in gone.said


def _is_signal_of(line: str, gone: _Gone, sessions: Collection[str]) -> bool:
    # Older pages shorten the conversation's id.
    tag, found, text = line.partition("` [")[2].partition("] ")
    if not (found and tag):
        return False
    whole = any(session.startswith(tag) for session in sessions)
    return whole or any(_is_said(gone, session, text) for session in gone.sessions if session.startswith(tag))


def _from_notes(store: Store, gone: _Gone, ids: Collection[str], sessions: Collection[str]) -> None:
    stems = {file_stem(session) for session in sessions}
    for file in notes.all_files(store):
        whole = file.scope == "session" and file.owner in stems
        found = [note for note in notes.read(file) if whole or note.id in ids]
        if not (found or whole):
            continue
        # Read first: a file that does not decode stops this before anything is removed.
        front, body = markdown.split("" if whole else files.read_text(file.path))
        gone.notes |= {note.id for note in found}
        texts = {note.entry.text for note in found}
        gone.noted |= {quote for text in texts for quote in _quotes(store, text)}
        label = f"（{journal_label(file)}）"
        _from_journal(store, label, None if whole else texts)
        if file.scope == "session":
            pins.expire(store, file.owner)
        if file.scope == "global" and store.agents_backup.exists():
            backup = files.read_generated(store.agents_backup)
            forms = texts | set(map(store.redact, texts))
            copies = [entry for entry in markdown.entries(backup) if entry.text in forms]
            files.write_text(store.agents_backup, markdown.without(backup, copies))
        if whole:
            file.path.unlink()
        else:
            notes.write(file, front, markdown.without(body, [note.entry for note in found]))


def _from_journal(store: Store, label: str, texts: set[str] | None) -> None:
    def logs_it(line: str) -> bool:
        logged = one_line(line.partition("`：")[2])
        if label not in line or not logged:
            return False
        # An older journal leaves the evidence out.
        return texts is None or any(text == logged or text.startswith(f"{logged} —— ") for text in texts)

    for path in files.listing(store.root / "journal", ".md"):
        if any(map(logs_it, files.read_generated(path).split("\n"))):
            files.write_text(path, "\n".join(line for line in files.read_text(path).split("\n") if not logs_it(line)))


def _drop_titles(store: Store, sessions: Collection[str]) -> None:
    state = files.read_object(store.state)
    logs = state.get("files")
    if isinstance(logs, dict):
        for key, entry in logs.items():
            if isinstance(entry, dict) and key.rpartition("/")[0] in sessions:
                entry["title"] = ""
        files.write_object(store.state, state)
    for session in sessions:
        file = notes.session_file(store, session)
        if markdown.split(files.readable_text(file.path))[0].get("title"):
            front, body = markdown.split(files.read_text(file.path))
            del front["title"]
            notes.write(file, front, body)


def _finish(store: Store, gone: _Gone) -> None:
    _drop_titles(store, gone.sessions)
    pins.expire_holding(store, gone.messages | gone.notes)
    tombstones.announce(store)
    # Our reports quote nothing, but older ones do, and so may what an older writer left half done.
    quotes = gone.noted | {quote for _, quote in gone.said}
    for path in store.own_files():
        if path.suffix == ".tmp" or path.name.endswith("-scan.md"):
            text = one_line(files.read_generated(path))
            if not text.startswith("# Scan of ") and any(quote in text for quote in quotes):
                path.unlink()
    housekeeping.run(store, force=True)


def erase(
    store: Store,
    *,
    note_ids: Collection[str] = (),
    message_ids: Collection[str] = (),
    sessions: Collection[str] = (),
    asked_in: str | None = None,
) -> Row:
    """Call it with the lock held, and purge the index afterwards."""
    gone = _Gone(sessions=set(sessions))
    adoption.adopt(store)
    if note_ids and not {note.id for file in notes.all_files(store) for note in notes.read(file)} >= {*note_ids}:
        raise Failure("not_found", "No note has that id.", "Search for the note to see its id.")
    # A fork holds copies of its parent's messages, under the same ids.
    ids = {*message_ids, *(m.id for each in sessions for m in history.read(history.path_of(store, each)))}
    # Tombstones go first: after a kill nothing comes back, and forgetting again finishes the job.
    tombstones.add(store, message=ids, conversation=sessions, note=note_ids)
    _from_history(store, gone, ids, sessions)
    if ids or sessions:
        _from_evidence(store, gone, ids, sessions)
    _from_notes(store, gone, note_ids, sessions)
    tombstones.add(store, untitled=gone.sessions - {*sessions})
    for session in sessions:
        pins.drop(store, session)
    if asked_in:
        pins.expire(store, asked_in)
    _finish(store, gone)
    return {"notes": len(gone.notes), "messages": len(gone.messages), "conversations": len(sessions)}


def forget(
    store: Store,
    *,
    note_ids: Collection[str] = (),
    message_ids: Collection[str] = (),
    sessions: Collection[str] = (),
    asked_in: str | None = None,
    here: Reach = (),
) -> Row:
    """A note takes its twins with it."""
    with store.writing():
        adoption.adopt(store)
        found = (notes.find(store, each) for each in note_ids)
        said = {message.id for file, note in found for _, message in twins.of(store, file, note, here)}
        counts = erase(
            store, note_ids=note_ids, message_ids={*message_ids, *said}, sessions=sessions, asked_in=asked_in
        )
    index.purge(store)
    return counts


def confirm_deleted(store: Store, sessions: Collection[str]) -> int:
    """DSH no longer has these conversations. Their notes stay, and a restored log is read again."""
    if not (sessions and store.root.exists()):
        return 0
    gone = _Gone(sessions=set(sessions))
    with store.writing():
        adoption.adopt(store)
        _from_history(store, gone, (), sessions)
        _from_evidence(store, gone, (), sessions)
        capture.save_cursors(store, dict.fromkeys(sessions))
        state = files.read_object(store.state)
        if isinstance(state.get("files"), dict):
            for key, entry in state["files"].items():
                if key.rpartition("/")[0] in sessions and isinstance(entry, dict):
                    entry.pop("offset", None)
            files.write_object(store.state, state)
        for session in sessions:
            pins.drop(store, session)
        _finish(store, gone)
    if gone.messages:
        index.purge(store)
    return len(gone.messages)
