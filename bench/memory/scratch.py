"""A scratch DSH home for the benchmarks, reached only through logs and the real commands."""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parents[2] / "python"
# id, epoch milliseconds, text
Said = tuple[str, int, str]


@dataclass(frozen=True)
class Run:
    output: str
    wall: float
    cpu: float
    megabytes: float


def frame(data: bytes) -> bytes:
    """A zstd frame of uncompressed blocks, which needs no compressor."""
    blocks = [data[at : at + 65536] for at in range(0, len(data), 65536)]
    heads = [(len(block) << 3 | (n == len(blocks) - 1)).to_bytes(3, "little") for n, block in enumerate(blocks)]
    return b"\x28\xb5\x2f\xfd\x00\x58" + b"".join(map(bytes.__add__, heads, blocks))


def event_frame(event: dict[str, object]) -> bytes:
    return frame(json.dumps(event, ensure_ascii=False).encode() + b"\n")


def message_event(seq: int, said: Said) -> dict[str, object]:
    data = {"id": said[0], "source": {"kind": "user"}, "content": [{"type": "text", "text": said[2]}]}
    return {"type": "user/message", "seq": seq, "time": said[1], "data": data}


class Scratch:
    def __init__(self, folder: str) -> None:
        self.home, self.project = Path(folder, "dsh"), Path(folder, "project")
        self.project.mkdir(parents=True)
        self.env = {"PATH": os.environ["PATH"], "HOME": folder, "DSH_HOME": str(self.home)}

    def write_log(self, session: str, messages: list[Said]) -> Path:
        path = self.home / "sessions" / "--project--" / session / "session.v4.jsonl.zstd"
        path.parent.mkdir(parents=True)
        header: dict[str, object] = {"type": "session", "version": 4, "id": session, "cwd": str(self.project)}
        path.write_bytes(b"".join(map(event_frame, [header, *map(message_event, range(len(messages)), messages)])))
        return path

    def command(self, name: str, *args: str) -> list[str]:
        return [sys.executable, "-I", "-S", str(SCRIPTS / f"memory-{name}.py"), *args]

    def run(self, name: str, *args: str, stdin: str = "") -> Run:
        source = self.project.parent / "stdin"
        source.write_text(stdin)
        started = time.perf_counter()
        with source.open() as lines:
            options = {"stdin": lines, "stdout": subprocess.PIPE, "cwd": self.project, "env": self.env}
            with subprocess.Popen(self.command(name, *args), **options) as child:
                output = child.stdout.read().decode()
                _, status, usage = os.wait4(child.pid, 0)
        if status:
            sys.exit(f"memory-{name}.py failed")
        megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
        return Run(output, time.perf_counter() - started, usage.ru_utime + usage.ru_stime, megabytes)
