"""Folders as people name them in an option or a variable."""

import os
from pathlib import Path


def typed_path(value: str | os.PathLike[str] | None) -> Path | None:
    text = os.fspath(value or "").strip()
    if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'":
        text = text[1:-1]
    # Unlike Path's own methods, these leave an unknown ~user and symbolic links as they are.
    return Path(os.path.abspath(os.path.expanduser(text))) if text else None  # noqa: PTH100, PTH111


def dsh_home_of(given: str | os.PathLike[str] | None) -> Path:
    return typed_path(given) or typed_path(os.environ.get("DSH_HOME")) or Path.home() / ".dsh"
