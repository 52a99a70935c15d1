"""Where the store is, what is in it, and the two gates to it: the lock and the redactor."""

import hashlib
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from .. import conversion, files
from ..failure import Failure
from .locking import locked

if TYPE_CHECKING:
    from ..redaction import Redactor

FORMAT = 1
FOLDERS = (
    "evidence", "history", "inbox", "journal", "pins", "preferences", "projects", "sessions", "sessions/archive",
    "skills",
)  # fmt: skip
_SESSION_ID = re.compile(r"[A-Za-z0-9._-]{1,96}")


def digest(text: str, length: int = 12) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:length]


def is_session_id(value: str) -> bool:
    return bool(_SESSION_ID.fullmatch(value)) and ".." not in value and value != "."


def file_stem(session: str) -> str:
    """DSH lets a client choose any id, so one that is not a safe file name is hashed."""
    return session if is_session_id(session) else f"id-{digest(session, 24)}"


class Store:
    def __init__(self, root: Path, dsh_home: Path, plugin_state: Path) -> None:
        self.root, self.dsh_home, self.plugin_state = root, dsh_home, plugin_state
        self.evidence, self.history, self.sessions = root / "evidence", root / "history", root / "sessions"
        self.human = self.evidence / "user-messages.jsonl"
        self.live = self.evidence / "live-messages.jsonl"
        self.agent_prompts = self.evidence / "agent-prompts.jsonl"
        self.signals = self.evidence / "signals.jsonl"
        self.signals_page = self.evidence / "signals.md"
        self.ledger = self.evidence / "archive.jsonl"
        self.state = root / "state.json"
        self.marker = root / "store.json"
        self.promoted = root / "promoted.jsonl"
        self.index = root / "index.sqlite"
        self.agents_md = dsh_home / "AGENTS.md"
        self.agents_backup = dsh_home / "AGENTS.md.before-dsh-loopx"
        self._thread = threading.local()

    @property
    def global_notes(self) -> Path:
        current, older = (self.root / "preferences" / name for name in ("global.md", "merlin.md"))
        return older if older.exists() and not current.exists() else current

    def shown(self, path: Path) -> str:
        return path.relative_to(self.root.parent).as_posix()

    def own_files(self) -> Iterator[Path]:
        """Every text file that may hold what someone said. A store may also hold scripts or a git folder."""
        for folder in FOLDERS:
            for path in files.listing(self.root / folder, ""):
                if path.suffix in (".md", ".json", ".jsonl", ".tmp", ".bak"):
                    yield path
        yield from (path for path in (self.state, self.root / "digest.md", self.agents_backup) if path.is_file())

    def sweep(self) -> None:
        """Removes what killed writers left. Call it with the lock held."""
        for folder in ("", *FOLDERS):
            for path in files.listing(self.root / folder, files.TEMP_SUFFIX):
                path.unlink(missing_ok=True)

    @contextmanager
    def writing(self) -> Iterator[None]:
        files.make_folder(self.root)
        with locked(self.root / ".lock"):
            version = files.read_object(self.marker).get("version", FORMAT)
            if isinstance(version, int) and version > FORMAT:
                raise Failure("store_too_new", "A newer release wrote this memory store.", "Update dsh-loopx-plugin.")
            with suppress(PermissionError):
                if self.root.stat().st_mode & 0o077:
                    self.root.chmod(0o700)
            conversion.convert_once(self.root)
            with conversion.backups_following(self.root):
                yield

    def convert_old_notes(self) -> None:
        """For readers, which take no lock. Where the store cannot be written, a warning names the file instead."""
        with suppress(OSError, Failure):
            if conversion.is_due(self.root):
                with self.writing():
                    pass

    def refresh_secrets(self) -> None:
        """Makes this thread's next redaction read the known secrets again."""
        self._thread.redactor = None

    @contextmanager
    def _redactor(self) -> Iterator["Redactor"]:
        # Importing the rules would be most of an idle scan's time.
        from ..redaction import RedactionError, Redactor

        try:
            if getattr(self._thread, "redactor", None) is None:
                redactor = Redactor(self.root, self.dsh_home)
                redactor.harvest()
                self._thread.redactor = redactor
            yield self._thread.redactor
        except RedactionError as error:
            raise Failure(
                "redaction_failed", "Redaction failed, so nothing was stored or shown.", str(error)
            ) from error
        except Exception as error:
            message = f"Redaction failed ({type(error).__name__}), so nothing was stored or shown."
            hint = "Check that .credentials.yaml and the files in secrets.files are readable; run python/redact.py."
            raise Failure("redaction_failed", message, hint) from error

    def redaction_warnings(self) -> list[dict[str, str]]:
        """Why a secret that the person listed may go unrecognised, or why nothing is being stored."""
        try:
            with self._redactor() as redactor:
                return redactor.problems
        except Failure as failure:
            return [{"code": failure.code, "message": failure.line}]

    def redact_counted(self, text: str) -> tuple[str, int]:
        with self._redactor() as redactor:
            return redactor.redact(text.encode("utf-8", "replace").decode())

    def redact(self, text: str) -> str:
        return self.redact_counted(text)[0] if text else text
