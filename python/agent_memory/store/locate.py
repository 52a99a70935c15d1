"""Which store a command works on."""

import os
from dataclasses import dataclass
from pathlib import Path

from .. import files
from ..failure import Failure
from ..places import dsh_home_of, typed_path
from . import Store


@dataclass(frozen=True)
class Located:
    store: Store
    # Stores that a profile uses, where the person did not name one and so may have meant these.
    others: list[Path]


def _used_by_profiles(plugin_state: Path) -> dict[Path, Path]:
    """Each store, with the folder of its AGENTS.md, as src/memory/store-record.ts has recorded them."""
    used = {}
    for record in map(files.read_object, files.listing(plugin_state / "memory-stores", ".json")):
        profile, root, home = (str(record.get(key) or "") for key in ("profile", "storeRoot", "dshHome"))
        if record.get("version") == 1 and root and home and os.path.exists(profile):  # noqa: PTH110
            used[Path(root)] = Path(home)
    return used


def _around_script(script: str) -> Path | None:
    """Scripts linked into <store>/bin belong to that store."""
    around = (typed_path(script) or Path.cwd()).parent.parent
    return around if (around / "preferences").is_dir() or (around / "evidence").is_dir() else None


def _chosen_among(used: list[Path], default: Path) -> Path:
    if not used or default in used:
        return default
    if len(used) > 1:
        message = f"Your profiles use different stores: {', '.join(map(str, used))}."
        raise Failure("bad_request", message, "Name one with --root.")
    return used[0]


def locate(root: str | None, dsh_home: str | None, plugin_state: str | None, script: str) -> Located:
    home, named = dsh_home_of(dsh_home), typed_path(root)
    state = typed_path(plugin_state) or home / "loopx-plugin"
    used = {} if named and dsh_home else _used_by_profiles(state)
    filled = [each for each in used if os.path.isdir(each)]  # noqa: PTH112
    chosen = (
        named
        or typed_path(os.environ.get("AGENT_MEMORY_ROOT"))
        or _around_script(script)
        or _chosen_among(filled or list(used), home / "agent-memory")
    )
    if chosen.exists() and not chosen.is_dir():
        raise Failure("store_unwritable", "The store's path is a file.", "Point storeRoot or --root at a folder.")
    others = [] if named else [each for each in filled if each.resolve() != chosen.resolve()]
    return Located(Store(chosen, used.get(chosen, home), state), others)
