"""A project is the git repository that a conversation works in, or outside any, its folder."""

import os
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from .. import files
from . import FORMAT, Store, digest
from .repositories import original_of_copy, real_path, root_of

# The keys of the projects whose memory a folder gets. New notes and conversations go to the first.
Reach = tuple[str, ...]


def project_key(folder: str | Path) -> str:
    """A file name that is the same for every spelling of the folder, and differs between folders."""
    real = unicodedata.normalize("NFC", os.path.normcase(real_path(folder)))
    name = re.sub(r"[^a-z0-9]+", "-", Path(real).name.lower()).strip("-")[:24]
    return f"{name or 'project'}-{digest(real)}"


def _reaching_folders(store: Store, cwd: str) -> list[Path]:
    folder = real_path(cwd)
    if copied := original_of_copy(folder, store.plugin_state):
        original, same_folder = copied
        return [root_of(original), same_folder]
    return [root_of(folder), folder]


def folder_of(store: Store, cwd: str) -> str:
    """The folder that names the project of `cwd`, spelled as given if that is `cwd` itself."""
    root = _reaching_folders(store, cwd)[0]
    return cwd if root == real_path(cwd) else str(root)


def reach_of(store: Store, cwd: str) -> Reach:
    """The repository, and the folder itself: what was stored while that was a project stays its alone."""
    return tuple(dict.fromkeys(map(project_key, _reaching_folders(store, cwd))))


def _names_path(store: Store) -> Path:
    return store.root / "projects" / "names.json"


def names(store: Store) -> dict[str, str]:
    """Each project's folder name, by key. A key keeps only the Latin letters and digits of it."""
    known = files.read_object(_names_path(store)).get("names")
    return {key: str(name) for key, name in known.items()} if isinstance(known, dict) else {}


def note_names(store: Store, folders: Iterable[str]) -> None:
    """Call it with the lock held."""
    known = names(store)
    by_key = {project_key(folder): folder for folder in folders}
    if new := {key: store.redact(Path(folder).name) for key, folder in by_key.items() if key not in known}:
        files.write_object(_names_path(store), {"version": FORMAT, "names": known | new})


def folders_up_to_repository(start: Path) -> list[Path]:
    """`start`, then its parents up to the top of its git repository, if it is in one."""
    chain = [start, *start.parents]
    top = next((at for at, folder in enumerate(chain) if os.path.lexists(folder / ".git")), 0)
    return [folder for folder in chain[: top + 1] if folder == start or folder != Path.home()]
