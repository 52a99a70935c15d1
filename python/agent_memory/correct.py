"""Correcting a note, or moving it to another scope. The old text then leaves every file of ours."""

from dataclasses import replace

from . import clock, files, forget, notes, twins
from .notes import markdown, pins, remember
from .notes.remember import Draft, Saved
from .search import index
from .store import Store, history
from .store.evidence import one_line


def change(store: Store, note_id: str, text: str | None, scope: str | None, place: Draft) -> tuple[Saved, int]:
    """`place` names the conversation in which the person asks. None leaves the text, or the scope, as it is.

    Also counts the twins that can still be recalled where a moved note no longer applies.
    """
    here = history.reach_for(store, place.session, place.cwd)
    with store.writing():
        source, old = notes.find(store, note_id)
        # Fails now if the old note could not be removed afterwards.
        files.read_text(source.path)
        applies_here = source in notes.applying_files(store, place.session, here)
        is_moved = scope is not None and (scope != source.scope or not applies_here)
        draft = replace(place, scope=scope or source.scope, text=text or "")
        target = remember.file_for(store, draft) if is_moved else source
        words, redacted = (old.words(store), 0) if text is None else remember.words_of(store, draft)
        is_corrected = one_line(words) != one_line(old.words(store)).removesuffix(notes.BY_MODEL) and text is not None
        date = clock.today() if is_corrected else old.entry.date
        entry = markdown.entry_of("" if is_moved else store.redact(old.entry.section), date, words)
        said = {message.id: project for project, message in twins.of(store, source, old, here)}
        outdated = list(said) if is_corrected else []
        # The new one goes in first, so that a kill leaves both rather than neither.
        home = remember.home_of(store, draft) if is_moved else remember.Home()
        saved = remember.keep(store, target, home, entry, instead_of=old)
        if saved.note.id != old.id:
            forget.erase(store, note_ids=[old.id], message_ids=outdated, asked_in=place.session)
        else:
            pins.expire_holding(store, [old.id])
    index.purge(store)
    is_narrowed = is_moved and not is_corrected and scope != "global"
    left = sum(scope == "session" or project not in here for project in said.values()) if is_narrowed else 0
    return replace(saved, redacted=redacted), left
