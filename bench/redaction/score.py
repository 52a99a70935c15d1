"""Score any redactor's output, one {id, text} for each line of the corpus.

removed:   messages with secrets in which no run of 8 characters of any secret is left.
unchanged: harmless messages returned exactly as given.
context:   share of the words around the secrets that is still there (wiping a message scores 0).
"""

import argparse
import collections
import json
import re
from pathlib import Path

RUN = 8


def surroundings(row):
    rest = row["text"]
    for secret in row["secrets"]:
        rest = rest.replace(secret, " ")
    return rest


def is_right(row, got):
    if not row["secrets"]:
        return got == row["text"]
    rest = surroundings(row)
    runs = {s[i : i + RUN] for s in row["secrets"] for i in range(max(1, len(s) - RUN + 1))}
    return not any(run in got and run not in rest for run in runs)


def score(rows, output, kinds=False):
    """Percentages. `output` maps each id to its redacted text."""
    marks = collections.defaultdict(list)
    for row in rows:
        got = output[row["id"]]
        good = is_right(row, got)
        marks["removed" if row["secrets"] else "unchanged"].append(good)
        if row["secrets"]:
            marks["context"].extend(word in got for word in re.findall(r"\w+", surroundings(row)))
        if kinds:
            marks[row["kind"]].append(good)
    return {name: round(100 * sum(values) / len(values), 1) for name, values in sorted(marks.items())}


def read_rows(path):
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--kinds", action="store_true", help="also print the figure of each kind")
    args = parser.parse_args()
    print(json.dumps(score(read_rows(args.corpus), {r["id"]: r["text"] for r in read_rows(args.output)}, args.kinds)))
