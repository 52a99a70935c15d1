"""Measure redaction: quality and speed on each set, or with --linear, how CPU time grows with awkward texts."""

import argparse
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "python"))

from agent_memory.redaction import Redactor
from awkward import UNITS, text_of
from corpus import SETS, generate
from score import score


def timed(redactor, texts):
    began = time.process_time()
    output = [redactor.redact(text)[0] for text in texts]
    return output, time.process_time() - began


def quality(redactor, seed, count):
    print("| Set | Removed % | Unchanged % | Context % | Messages a CPU second |\n|---|---|---|---|---|")
    for name in SETS:
        rows = list(generate(name, seed, count))
        output, seconds = timed(redactor, [row["text"] for row in rows])
        marks = score(rows, {row["id"]: text for row, text in zip(rows, output, strict=True)})
        print(f"| {name} | {marks['removed']} | {marks['unchanged']} | {marks['context']} | {count / seconds:,.0f} |")


def linear(redactor, size, names):
    print(f"| Text | CPU s, {size:,} bytes | CPU s, {10 * size:,} bytes | Ratio |\n|---|---|---|---|")
    for name in names:
        redactor.redact(text_of(name, 1000))
        small, large = (timed(redactor, [text_of(name, n)])[1] for n in (size, 10 * size))
        print(f"| {name} | {small:.3f} | {large:.3f} | {large / small:.1f} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=20_000)
    parser.add_argument("--linear", type=int, nargs="?", const=1_000_000, metavar="BYTES", help="the smaller size")
    parser.add_argument("--texts", nargs="+", choices=UNITS, default=list(UNITS), help="for --linear (default: all)")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as empty:
        if args.linear:
            linear(Redactor(empty, empty), args.linear, args.texts)
        else:
            quality(Redactor(empty, empty), args.seed, args.count)
