"""A scratch DSH home with logs and a store, and the ways a user or the plugin reaches it."""

import json
import os
import random
import string
import subprocess
import sys
from pathlib import Path

from agent_memory.commands.operations import OPERATIONS
from agent_memory.logs.scan import Options, scan
from agent_memory.store import Store

SCRIPTS = Path(__file__).parents[2] / "python"
T0 = 1_750_000_000_000
KEY = "sk-" + "".join(random.Random(1).choices("0123456789abcdef", k=32))
# Looks like nothing: only knowing it can redact it.
KNOWN = "".join(random.Random(2).choices(string.ascii_lowercase, k=14))


def frame(data):
    """A valid zstd frame of uncompressed blocks."""
    blocks = [data[at : at + 1000] for at in range(0, len(data), 1000)]
    heads = [(len(block) << 3 | (n == len(blocks) - 1)).to_bytes(3, "little") for n, block in enumerate(blocks)]
    return b"\x28\xb5\x2f\xfd\x00\x58" + b"".join(map(bytes.__add__, heads, blocks))


def line(event):
    return json.dumps(event, ensure_ascii=False).encode() + b"\n"


def said(text, seq, kind="user", id=None, ts=None):
    data = {
        "id": id or f"m{seq}",
        "role": "user",
        "source": {"kind": kind},
        "content": [{"type": "text", "text": text}],
    }
    return {"type": "user/message", "seq": seq, "time": ts or T0 + seq * 60_000, "data": data}


def called(name, seq):
    return {"type": "tool/call", "seq": seq, "time": T0, "data": {"name": name}}


class Home:
    def __init__(self, folder):
        self.folder, self.dsh = folder, folder / "my 主目录" / ".dsh"
        self.root, self.agents = self.dsh / "agent-memory", self.dsh / "AGENTS.md"
        self.project, self.other = folder / "a" / "app", folder / "b" / "app"
        for each in (self.dsh, self.project, self.other):
            each.mkdir(parents=True)
        self.store = Store(self.root, self.dsh, self.dsh / "loopx-plugin")
        self.env = {"PATH": os.environ["PATH"], "HOME": str(folder), "DSH_HOME": str(self.dsh), "LC_ALL": "C"}
        self.captured = 0

    def command(self, name, *args):
        return [sys.executable, "-I", "-S", str(SCRIPTS / f"memory-{name}.py"), *map(str, args)]

    def run(self, name, *args, stdin="", cwd=None, env=None):
        options = {"cwd": cwd or self.project, "env": self.env | (env or {}), "encoding": "utf-8", "timeout": 120}
        return subprocess.run(self.command(name, *args), input=stdin, capture_output=True, **options)

    def json(self, name, *args, **options):
        done = self.run(name, *args, **options)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def ask(self, op, **request):
        self.store.refresh_secrets()
        return OPERATIONS[op][1](self.store, request)

    def cursors(self):
        return json.loads((self.root / "cursors.json").read_bytes())["cursors"]

    def scan(self, **options):
        self.store.refresh_secrets()
        return scan(self.store, Options(**options))

    def say(self, *texts, session="session-a", cwd=None, ts=None):
        rows = []
        for text in texts:
            n = self.captured = self.captured + 1
            place = {"id": f"c{n}", "session": session, "seq": n, "ts": ts or T0 + n * 60_000}
            rows.append({**place, "text": text, "cwd": str(cwd or self.project)})
        self.ask("capture", messages=rows)
        return [row["id"] for row in rows]

    def note(self, text, scope="project", **more):
        request = {"by": "person", "session": "session-a", "cwd": str(self.project)} | more
        return self.ask("note", text=text, scope=scope, **request)["note"]["id"]

    def find(self, query, **more):
        return [hit["text"] for hit in self.ask("search", query=query, **{"cwd": str(self.project)} | more)["hits"]]

    def log(self, session, events, name="session.jsonl.zstd", key="--a-app--", **header):
        header = {"type": "session", "version": 0, "id": session, "createdAt": T0, "cwd": str(self.project)} | header
        wrap = frame if name.endswith("zstd") else bytes
        data = b"".join(wrap(line(event)) for event in [header, *events])
        return self.write(self.dsh / "sessions" / key / session / name, data)

    def write(self, path, content):
        path = self.root / path
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, list):
            content = b"".join(map(line, content))
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def rows(self, name):
        return [json.loads(each) for each in (self.root / "evidence" / name).read_bytes().splitlines()]

    def texts(self):
        return [row["text"] for row in self.rows("user-messages.jsonl")]

    def snapshot(self):
        paths = [*self.root.rglob("*"), *self.dsh.glob("AGENTS.md*")]
        return {path.relative_to(self.dsh).as_posix(): path.read_bytes() for path in paths if path.is_file()}

    def holding(self, text):
        """The files of ours with this text anywhere in their bytes."""
        return sorted(name for name, data in self.snapshot().items() if text.lower().encode() in data.lower())
