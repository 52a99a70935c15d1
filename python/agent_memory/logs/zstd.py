"""Decodes zstd with what this machine has: Python 3.14's module, libzstd, Node, or the zstd program.

A decoder takes a file and `cuts`, the offsets at which its frames start and end, and streams the plain bytes.
It raises Damaged after yielding what came before a bad or torn frame.
"""

import ctypes
import importlib
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from itertools import pairwise
from pathlib import Path

from . import programs
from .frames import BAD_FRAME, Damaged, Decoder, Unreadable, chunks

_OUTPUT_BYTES = 1 << 18


def from_module(_: ExitStack) -> Decoder | None:
    try:
        zstd = importlib.import_module("compression.zstd")
    except ImportError:
        return None

    def decode(path: Path, cuts: Sequence[int]) -> Iterator[bytes]:
        with path.open("rb") as file:
            for start, end in pairwise(cuts):
                frame = zstd.ZstdDecompressor()
                try:
                    for data in chunks(file, start, end):
                        yield frame.decompress(data, _OUTPUT_BYTES)
                        while not (frame.eof or frame.needs_input):
                            yield frame.decompress(b"", _OUTPUT_BYTES)
                except (zstd.ZstdError, EOFError) as error:
                    raise Damaged(BAD_FRAME) from error

    return decode


class _Buffer(ctypes.Structure):
    _fields_ = (("data", ctypes.c_void_p), ("size", ctypes.c_size_t), ("position", ctypes.c_size_t))


def _load_library() -> ctypes.CDLL | None:
    # macOS would look for a bare name in the current folder, which is someone's project.
    homebrew = [f"{prefix}/lib/libzstd.1.dylib" for prefix in ("/opt/homebrew", "/usr/local")]
    conda = [str(Path(sys.base_prefix, "Library", "bin", "zstd.dll"))]
    for name in {"darwin": homebrew, "win32": conda}.get(sys.platform, ["libzstd.so.1"]):
        with suppress(OSError):
            return ctypes.CDLL(name)
    return None


def from_library(_: ExitStack) -> Decoder | None:
    if (library := _load_library()) is None:
        return None
    create, free, step = library.ZSTD_createDStream, library.ZSTD_freeDStream, library.ZSTD_decompressStream
    create.restype, free.argtypes = ctypes.c_void_p, [ctypes.c_void_p]
    step.restype, step.argtypes = ctypes.c_ssize_t, [ctypes.c_void_p, ctypes.c_void_p, ctypes.c_void_p]
    space = ctypes.create_string_buffer(_OUTPUT_BYTES)

    def decode(path: Path, cuts: Sequence[int]) -> Iterator[bytes]:
        stream = create()
        try:
            with path.open("rb") as file:
                for data in chunks(file, cuts[0], cuts[-1]):
                    source, full = _Buffer(ctypes.cast(ctypes.c_char_p(data), ctypes.c_void_p), len(data), 0), False
                    while source.position < source.size or full:
                        target = _Buffer(ctypes.addressof(space), _OUTPUT_BYTES, 0)
                        if step(stream, ctypes.byref(target), ctypes.byref(source)) < 0:
                            raise Damaged(BAD_FRAME)
                        full = target.position == target.size
                        yield ctypes.string_at(space, target.position)
        finally:
            free(stream)

    return decode


def from_node(stack: ExitStack) -> Decoder | None:
    return next(filter(None, (programs.node_decoder(node, stack) for node in programs.nodes(os.environ))), None)


def from_program(_: ExitStack) -> Decoder | None:
    return next(map(programs.zstd_decoder, programs.on_path("zstd", os.environ)), None)


def _none(path: Path, cuts: Sequence[int]) -> Iterator[bytes]:
    raise Unreadable("nothing here decodes zstd: put Node 22.15+ or the zstd program on PATH, or use Python 3.14")


def find_decoder(stack: ExitStack) -> Decoder:
    """`stack` ends the process that a decoder may keep."""
    found = (make(stack) for make in (from_module, from_library, from_node, from_program))
    return next(filter(None, found), _none)
