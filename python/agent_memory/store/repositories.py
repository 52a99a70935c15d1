"""Which git repository a folder is in. git's files are read as data, so none of a project's configuration runs.

src/platform/git/repository-root.ts decides the same for the plugin, and one test holds the two together.
"""

import os
import re
from contextlib import suppress
from pathlib import Path

from .. import files

_POINTER_BYTES = 8192
# Not a network path: on Windows, merely resolving one contacts that host.
_GIT_DIR_LINE = re.compile(r"gitdir: (?![/\\]{2})(.+)", re.S)


def real_path(path: str | Path) -> Path:
    try:
        return Path(os.path.realpath(path))
    except (OSError, ValueError):
        return Path(path)


def _pointer_in(file: Path) -> str:
    """The model may have made the file huge, or a pipe."""
    if not file.is_file():
        return ""
    with open(file, "rb", opener=lambda name, flags: os.open(name, flags | getattr(os, "O_NONBLOCK", 0))) as opened:
        return os.fsdecode(opened.read(_POINTER_BYTES)).rstrip("\r\n")


def _owner_of_worktree(top: Path) -> Path | None:
    """The model can write `top/.git`, so it counts only if the repository, which lies outside, names `top` in turn."""
    with suppress(OSError, ValueError):
        pointer = _GIT_DIR_LINE.fullmatch(_pointer_in(top / ".git"))
        if not pointer:
            return None
        entry = real_path(top / pointer[1])
        # By its place, and not by its `commondir`, which a forged entry could point anywhere.
        git_dir = entry.parent.parent
        is_listed = entry.parent.name == "worktrees" and (git_dir / "HEAD").is_file()
        # Links are not followed: one could have been left where another worktree used to be.
        is_named = is_listed and Path(os.path.normpath(entry / _pointer_in(entry / "gitdir"))) == top / ".git"
        if is_named and not git_dir.is_relative_to(top):
            return git_dir.parent if git_dir.name in (".git", ".bare") else git_dir
    return None


def _holds_all_projects(folder: Path) -> bool:
    return folder == folder.parent or real_path(os.path.expanduser("~")).is_relative_to(folder)  # noqa: PTH111


def root_of(folder: Path) -> Path:
    """The main folder of the repository. A folder that is in none, or is gone, stands for itself."""
    for top in (folder, *folder.parents) if os.path.isdir(folder) else ():  # noqa: PTH112
        if _holds_all_projects(top):
            break
        if os.path.lexists(top / ".git"):
            owner = _owner_of_worktree(top)
            return owner if owner and not _holds_all_projects(owner) else top
    return folder


def original_of_copy(folder: Path, plugin_state: Path) -> tuple[Path, Path] | None:
    """For a folder in a goal's copy: the repository that was copied, and the same folder there."""
    copies = real_path(plugin_state / "copies")
    if copies not in folder.parents:
        return None
    name, *below = folder.relative_to(copies).parts
    record = files.read_object(copies / f"{name}.json")
    original = record.get("original")
    if record.get("version") != 1 or not isinstance(original, str) or not Path(original).is_absolute():
        return None
    return real_path(original), Path(original, *below)
