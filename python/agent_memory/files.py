"""Reading files as people's editors save them, and replacing files so that a kill leaves the old or the new."""

import codecs
import json
import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

Row = dict[str, Any]
TEMP_SUFFIX = ".loopx-tmp"


def encoding_of(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if b"\0" in data[:64] and len(data) % 2 == 0:
        even, odd = data[0::2].count(0), data[1::2].count(0)
        if max(even, odd) > 4 * min(even, odd):
            return "utf-16-le" if odd > even else "utf-16-be"
    # One damaged character does not make a UTF-8 file something else.
    text = data.decode("utf-8", "replace")
    bad = text.count("\ufffd") - data.count("\ufffd".encode())
    if bad * 4 <= len(text) - len(text.encode("ascii", "ignore")):
        return "utf-8"
    try:
        legacy = data.decode("gb18030")
    except UnicodeDecodeError:
        return "cp1252"
    # An accent before an ASCII letter is valid GB18030 too, but not one of the common characters.
    common = len(legacy.encode("gb2312", "ignore"))
    return "gb18030" if len(data) - common <= (len(data) - len(legacy)) // 2 else "cp1252"


def decode(data: bytes) -> str:
    text = data.decode(encoding_of(data), "replace")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return b""


def read_text(path: Path) -> str:
    return decode(read_bytes(path))


def parse_object(text: str | bytes) -> Row | None:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def read_object(path: Path) -> Row:
    return parse_object(read_text(path)) or {}


def parse_rows(lines: Iterable[str | bytes]) -> Iterator[Row]:
    return (row for line in lines if (row := parse_object(line)) is not None)


def read_rows(path: Path) -> list[Row]:
    # Not splitlines(): JSON leaves U+2028 unescaped.
    return list(parse_rows(read_text(path).split("\n")))


def json_line(value: object) -> str:
    return json.dumps(value, ensure_ascii=False) + "\n"


def entries(folder: Path, suffix: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as found:
            return sorted((e for e in found if e.name.endswith(suffix) and e.is_file()), key=lambda e: e.name)
    except (FileNotFoundError, NotADirectoryError):
        return []


def listing(folder: Path, suffix: str) -> list[Path]:
    return [folder / entry.name for entry in entries(folder, suffix)]


def signature(path: Path | os.DirEntry[str]) -> str:
    """Changes whenever the file does; empty for a missing file."""
    try:
        stat = path.stat()
    except FileNotFoundError:
        return ""
    return f"{stat.st_ino}:{stat.st_size}:{stat.st_mtime_ns}"


def size_of(path: Path) -> int:
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0


def make_folder(folder: Path) -> None:
    if not folder.is_dir():
        make_folder(folder.parent)
        folder.mkdir(mode=0o700, exist_ok=True)


def replace_bytes(path: Path, chunks: Iterable[bytes], mode: int = 0o600) -> None:
    # Dotfile managers link these files; the link stays and its target changes.
    path = path.resolve() if path.is_symlink() else path
    make_folder(path.parent)
    temp = path.with_name(f".{path.name}.{os.getpid()}{TEMP_SUFFIX}")
    try:
        with open(temp, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
        _rename(temp, path)
    except BaseException:
        with suppress(OSError):
            temp.unlink()
        raise


def _rename(temp: Path, path: Path) -> None:
    # Windows refuses while a reader or a virus scanner has the file open.
    for _ in range(100 if sys.platform == "win32" else 0):
        with suppress(PermissionError):
            temp.replace(path)
            return
        time.sleep(0.02)
    temp.replace(path)


def write_text(path: Path, text: str) -> None:
    data = text.encode("utf-8", "replace")
    if data != read_bytes(path) or not path.exists():
        replace_bytes(path, [data])


def write_object(path: Path, value: Row) -> None:
    write_text(path, json_line(value))


def write_rows(path: Path, rows: Iterable[Row]) -> None:
    replace_bytes(path, (json_line(row).encode("utf-8", "replace") for row in rows))
