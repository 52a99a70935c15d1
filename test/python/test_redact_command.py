"""python/redact.py, run as the plugin runs it."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "python" / "redact.py"


def run(home, *args, stdin=b""):
    command = [sys.executable, "-I", "-S", "-B", SCRIPT, "--root", home, "--dsh-home", home, *args]
    return subprocess.run(command, input=stdin, capture_output=True, cwd=home, env={"LC_ALL": "C"})


def test_self_test(tmp_path):
    result = run(tmp_path)
    assert (result.returncode, result.stdout[:16]) == (0, b"Self-test passed")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_lines_are_mapped_in_order(tmp_path, encoding):
    (tmp_path / ".credentials.yaml").write_text("A: marmalade\n")
    lines = '{"id": 1, "text": "用marmalade\u2028", "more": "marmalade"}\r\n\r\n{"id": "b", "text": "\\ud800"}'
    result = run(tmp_path, "--jsonl", stdin=lines.encode(encoding))
    assert result.returncode == 0
    assert [json.loads(line) for line in result.stdout.splitlines()] == [
        {"id": 1, "text": "用<REDACTED:literal-secret>\u2028"},
        {"id": "b", "text": "\ud800"},
    ]


def test_a_bad_line_is_named_and_never_echoed(tmp_path):
    result = run(tmp_path, "--jsonl", stdin=b'marmalade\n{"text": ["marmalade"]}\n{"id": 3, "text": "hi"}\n')
    assert (result.returncode, json.loads(result.stdout)) == (2, {"id": 3, "text": "hi"})
    assert b"line 1" in result.stderr and b"line 2" in result.stderr and b"marmalade" not in result.stderr


def test_nothing_comes_out_when_credentials_cannot_be_read(tmp_path):
    (tmp_path / ".credentials.yaml").mkdir()
    result = run(tmp_path, "--jsonl", stdin=b'{"id": 1, "text": "hi"}\n')
    assert (result.returncode, result.stdout) == (2, b"")
    assert b".credentials.yaml" in result.stderr and b"Traceback" not in result.stderr


def test_importing_compiles_no_rule():
    count = "sum('re' in vars(o) for o in gc.get_objects() if type(o).__name__ == 'Pattern' and hasattr(o, 'source'))"
    code = f"import gc, redact; print({count}); redact.Redactor('none', 'none').redact('a1b2c3d4'); print({count})"
    result = subprocess.run([sys.executable, "-B", "-c", code], cwd=SCRIPT.parent, capture_output=True, check=True)
    at_import, after_use = map(int, result.stdout.split())
    assert at_import == 0 < after_use
