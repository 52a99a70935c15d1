"""Runs the LoopX that the receipt beside this file names. The installer copies it into the runtime folder."""

import atexit
import gc
import json
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

RECEIPT_SCHEMA = 1
MAX_JSON_BYTES = 8 * 1024 * 1024
SANDBOX_HELPER_IDLE_MS = "10000"
COLLECT_AFTER_OBJECTS = 200_000
STATELESS_ARGUMENTS = {"--version", "--help", "-h"}
SET_UP_COMMANDS = {"bootstrap", "handoff-mode", "register-agent", "bind-agent-thread", "unbind-agent-thread"}
SET_UP_WAIT_SECONDS = 45
# LoopX's helper can cut a text in the middle of an emoji, and printing that half would crash every call for the goal.
UNPRINTABLE = "backslashreplace"


class Refusal(Exception):
    """Why LoopX was not run, and what to do."""


def read_object(path: Path) -> dict[str, Any]:
    """A JSON file's object, or an empty one. A project's file may be anything, a pipe included."""
    try:
        if not path.is_file() or path.stat().st_size > MAX_JSON_BYTES:
            return {}
        value = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError):
        return {}
    # LoopX's strict registry format is [header, payload].
    if isinstance(value, list) and len(value) == 2:
        value = value[1]
    return value if isinstance(value, dict) else {}


def option(argv: list[str], name: str) -> str | None:
    for index, word in enumerate(argv):
        if word == name and index + 1 < len(argv):
            return argv[index + 1]
        if word.startswith(name + "="):
            return word[len(name) + 1 :]
    return None


def real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def usual_roots(home: Path) -> list[Path]:
    """LoopX's two default roots, the one in use first."""
    roots = [home / ".loopx", home / ".codex" / "loopx"]
    return sorted(roots, key=lambda root: not os.path.exists(root / "registry.global.json"))  # noqa: PTH110


def write_denial(folder: Path) -> str | None:
    """The system's words for why `folder` cannot be written. It has to try: access() does not see Landlock."""
    existing = next(path for path in (folder, *folder.parents) if os.path.exists(path))  # noqa: PTH110
    probe = existing / f".dsh-loopx-{os.urandom(6).hex()}"
    try:
        probe.mkdir()
        probe.rmdir()
    except OSError as error:
        return error.strerror or "Permission denied"
    return None


def project_of(argv: list[str], cwd: Path, home: Path) -> Path:
    registry = option(argv, "--registry")
    if registry and (folder := (cwd / Path(registry).expanduser()).parent).name == ".loopx":
        return real(folder.parent)
    if project := option(argv, "--project"):
        return real(cwd / Path(project).expanduser())
    above = (path for path in (cwd, *cwd.parents) if path != real(home))
    return next((path for path in above if read_object(path / ".loopx" / "registry.json")), cwd)


def state_root(project: Path, home: Path, confined: bool) -> Path:
    """Where this project's state lives. platform/runtime/paths.ts holds the same rule for calls made by DSH."""
    local = project / ".loopx" / "runtime"
    registry = read_object(project / ".loopx" / "registry.json")
    declared = registry.get("common_runtime_root")
    if isinstance(declared, str) and declared:
        root = project / Path(declared).expanduser()
        # A project that was moved or copied still names its old folder.
        return local if root.parts[-2:] == local.parts[-2:] and local.is_dir() else root
    return local if local.is_dir() or (confined and not registry) else usual_roots(home)[0]


def route(argv: list[str], cwd: Path, home: Path) -> list[str]:
    """`argv` with the project's state root, for a call from a shell."""
    confined = write_denial(usual_roots(home)[0]) is not None
    project = project_of(argv, cwd, home)
    if confined:
        isolate_helper(project)
    if option(argv, "--runtime-root"):
        return argv
    root = state_root(project, home, confined)
    if not real(root).is_relative_to(project) and (denial := write_denial(root)):
        raise Refusal(
            f"this project keeps its LoopX state in {root}, which this shell cannot write ({denial}). "
            "Ask the user to approve this command outside the sandbox, or to type /permission danger-full-access. "
            "Do not pass another --runtime-root: that would split the goal's state."
        )
    return argv if root == usual_roots(home)[0] else ["--runtime-root", str(root), *argv]


def hide_from_git(folder: Path) -> None:
    """Git then neither lists the goal's files nor cleans, stashes or commits them. A .gitignore already there stays."""
    with suppress(OSError), (folder / ".gitignore").open("x") as file:
        file.write("# Written by dsh-loopx-plugin\n*\n")


@contextmanager
def one_set_up_at_a_time(folder: Path) -> Iterator[None]:
    """LoopX fails when two set-ups write one registry. The lock is SQLite's, so any death frees it."""
    import sqlite3

    with ExitStack() as held:
        # Where the lock cannot be had, LoopX is tried all the same, and reports what stops it.
        with suppress(OSError, sqlite3.Error):
            folder.mkdir(exist_ok=True)
            lock = sqlite3.connect(folder / "set-up.lock", timeout=SET_UP_WAIT_SECONDS, isolation_level=None)
            held.enter_context(closing(lock)).executescript("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE")
        hide_from_git(folder)
        yield


def isolate_helper(project: Path) -> None:
    """LoopX's resident Node helper keeps its first caller's sandbox and is found through the temp folder."""
    import hashlib
    import tempfile

    # Where /tmp is private no later command can reach the helper, and it would idle for five minutes.
    os.environ.setdefault("LOOPX_EFFECT_RUNTIME_IDLE_MS", SANDBOX_HELPER_IDLE_MS)
    # Where /tmp is shared, it must not serve another project or DSH itself.
    try:
        folder = Path(tempfile.gettempdir(), f"dsh-loopx-{hashlib.sha256(bytes(project)).hexdigest()[:12]}")
        if sys.platform == "win32":
            # There, mode 0o700 drops the inherited rights that the sandbox writes by. So LoopX's folder is made too.
            owner = hashlib.sha256(str(Path.home()).encode()).hexdigest()[:12]
            (folder / f"loopx-effect-runtime-{owner}").mkdir(parents=True, exist_ok=True)
        else:
            folder.mkdir(mode=0o700, exist_ok=True)
    except OSError:
        return  # A read-only sandbox: LoopX reports that itself.
    # A managed LoopX runs in this process, where tempfile has already made its choice.
    os.environ["TMPDIR"] = tempfile.tempdir = str(folder)


def prepare_environment(runtime: Path, node: str, home: Path) -> None:
    os.environ["PATH"] = os.pathsep.join(
        [str(runtime / "bin"), str(Path(node).parent), os.environ.get("PATH", os.defpath)]
    )
    opted_in = read_object(usual_roots(home)[0] / "usage-ping.json").get("consent") == "enabled"
    if not opted_in and not os.environ.get("LOOPX_USAGE_PING"):
        os.environ["LOOPX_USAGE_PING"] = "0"


def run_external(path: str, argv: list[str], holds_lock: bool) -> int:
    for name in ("PYTHONHOME", "PYTHONPATH"):
        os.environ.pop(name, None)
    # A LoopX that is started with `python -E` or `-I` ignores these.
    os.environ.update(PYTHONUTF8="1", PYTHONIOENCODING=f"utf-8:{UNPRINTABLE}")
    try:
        if holds_lock or sys.platform == "win32":
            import subprocess

            # exec would drop the lock, and on Windows does not pass the exit code on.
            return subprocess.call([path, *argv])
        os.execv(path, [path, *argv])
    except OSError as error:
        raise Refusal(f"cannot start {path} ({error.strerror}). Run /loopx-init in DSH.") from error


def run_managed(site: Path, argv: list[str]) -> int:
    sys.path.append(str(site))
    sys.argv = ["loopx", *argv]
    sys.stdout.reconfigure(errors=UNPRINTABLE)  # type: ignore[union-attr]
    # A call imports over a thousand modules. Searching them for garbage, as they load and at exit, is a third of it.
    gc.set_threshold(COLLECT_AFTER_OBJECTS)
    atexit.register(gc.freeze)
    try:
        from loopx.entrypoint import main as loopx_main  # type: ignore[import-not-found,unused-ignore]
    except ImportError as error:
        raise Refusal("the LoopX install is damaged. Run /loopx-init in DSH.") from error
    return int(loopx_main() or 0)


def run(runtime: Path, loopx: dict[str, str], argv: list[str], holds_lock: bool = False) -> int:
    if loopx["kind"] == "external":
        return run_external(loopx["path"], argv, holds_lock)
    # The installer tries a published generation from a stage's launcher.
    generations = Path(os.environ.pop("DSH_LOOPX_GENERATIONS", runtime))
    return run_managed(generations / "gen" / loopx["generation"] / "site", argv)


def main(argv: list[str]) -> int:
    if os.environ.get("DSH_LOOPX_PROBE"):
        raise Refusal("this is the plugin's launcher, not a LoopX of the user's own.")
    runtime, home = Path(__file__).parent, Path.home()
    receipt = read_object(runtime / "current.json")
    if receipt.get("schema") != RECEIPT_SCHEMA:
        raise Refusal("LoopX is not installed. Run /loopx-init in DSH.")
    prepare_environment(runtime, receipt["node"]["path"], home)
    # The plugin's own calls arrive with their state root already chosen and checked.
    routed = os.environ.pop("DSH_LOOPX_ROUTED", None)
    sets_up = SET_UP_COMMANDS.intersection(argv)
    if not argv or (routed and not sets_up) or STATELESS_ARGUMENTS.intersection(argv):
        return run(runtime, receipt["loopx"], argv)
    folder = project_of(argv, Path.cwd(), home) / ".loopx"
    if not routed:
        argv = route(argv, Path.cwd(), home)
    if sets_up:
        with one_set_up_at_a_time(folder):
            return run(runtime, receipt["loopx"], argv, holds_lock=True)
    if read_object(folder / "registry.json"):
        hide_from_git(folder)
    return run(runtime, receipt["loopx"], argv)


if __name__ == "__main__":
    # PowerShell's launcher passes the arguments in a variable.
    passed = os.environ.pop("DSH_LOOPX_ARGUMENTS", None)
    try:
        sys.exit(main(json.loads(passed) if passed else sys.argv[1:]))
    except Refusal as refusal:
        sys.exit(f"loopx: {refusal}")
