"""Finds where zstd frames end without decoding them (RFC 8878). DSH writes one frame for each batch of events."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

Decoder = Callable[[Path, Sequence[int]], Iterator[bytes]]

BAD_FRAME = "a zstd frame is damaged"
_MAGIC = b"\x28\xb5\x2f\xfd"


class Unreadable(Exception):
    """The message says why, in words for the scan's report."""


class Damaged(Unreadable):
    """Reading it again will not help until the file changes."""


def _frame_end(file: BinaryIO, start: int) -> int | None:
    file.seek(start)
    head = file.read(8)
    # A crash can leave zeros where the file grew before its data arrived.
    if len(head) < 8 or not head.strip(b"\0"):
        return None
    if head[1:4] == b"\x2a\x4d\x18" and head[0] >> 4 == 5:
        return start + 8 + int.from_bytes(head[4:], "little")
    if head[:4] != _MAGIC:
        raise Damaged(f"not zstd data at byte {start}")
    flags = head[4]
    single = flags >> 5 & 1
    at = start + 5 + (1 - single) + (0, 1, 2, 4)[flags & 3] + (single, 2, 4, 8)[flags >> 6]
    while True:
        file.seek(at)
        block = int.from_bytes(raw := file.read(3), "little")
        if len(raw) < 3 or block == 0:
            return None
        at += 3 + (1 if block >> 1 & 3 == 1 else block >> 3)
        if block & 1:
            return at + (4 if flags & 4 else 0)


def frame_ends(file: BinaryIO, start: int, size: int) -> Iterator[int]:
    """The end of each whole frame. What follows the last one is a torn frame, or one still being written."""
    while start < size and (end := _frame_end(file, start)) is not None and end <= size:
        yield end
        start = end


def chunks(file: BinaryIO, start: int, end: int, size: int = 1 << 18) -> Iterator[bytes]:
    file.seek(start)
    while start < end and (data := file.read(min(size, end - start))):
        start += len(data)
        yield data
