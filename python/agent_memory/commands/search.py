"""Searches this project's messages and notes, and the global notes."""

import argparse
import re
import sys
from dataclasses import replace

from .. import conversion, files
from ..failure import Failure
from ..files import Row
from ..search import MAX_HITS, Query, search
from ..store import Store
from ..store.evidence import one_line
from ..store.projects import reach_of
from . import parser_for, print_json, project_folder, run, warn


def describe(hit: Row) -> str:
    where = f"{hit['scope']} note" if hit["scope"] else hit["session"]
    text = one_line(hit["text"])
    # Pasted terminal output must not steer this terminal.
    text = re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text if len(text) <= 300 else f"{text[:300]}…")
    return f"{hit['date'] or 'undated'}  {where}  {hit['id']}\n  {text}"


def _answer_lines(store: Store, query: Query) -> None:
    for line in sys.stdin.buffer:
        if line.strip():
            # JSON has no such escape, so a line that does not decode is refused.
            text = (files.parse_object(files.decode(line, "backslashreplace")) or {}).get("query")
            if isinstance(text, str):
                print_json({"hits": search(store, replace(query, text=text))})
            else:
                print_json({"hits": [], "error": 'Each line must be {"query": "text"}, in UTF-8.'})


def _search(store: Store, args: argparse.Namespace) -> int:
    if not 1 <= args.limit <= MAX_HITS:
        raise Failure("bad_request", "--limit is out of range.", f"Use 1 to {MAX_HITS}.")
    if bool(args.query) == args.jsonl:
        raise Failure("bad_request", "Give either a query or --jsonl.", "See --help.")
    reach = reach_of(store, project_folder(store, args.project))
    query = Query(" ".join(args.query), reach, args.limit, args.all_projects)
    for warning in conversion.warnings(store.root):
        warn(warning["message"])
    if args.jsonl:
        _answer_lines(store, query)
    elif args.json:
        print_json({"hits": search(store, query)})
    elif hits := search(store, replace(query, chars=300)):
        print("\n".join(map(describe, hits)))
    elif not store.root.exists():
        warn(f"There is no memory store at {store.root}. Run `dsh-loopx memory scan`, or pass --root.")
    elif search(store, replace(query, all_projects=True)):
        warn("Nothing in this project, but --all-projects finds something.")
    else:
        warn("Nothing found.")
    return 0


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("query", nargs="*", metavar="QUERY", help="put -- before a query that starts with a dash")
    parser.add_argument("--limit", type=int, default=10, help="how many hits (default: 10)")
    parser.add_argument("--all-projects", action="store_true", help="search every project")
    parser.add_argument("--project", metavar="FOLDER", help="the project (default: the current one)")
    parser.add_argument("--json", action="store_true", help='print {"hits": [...]}')
    parser.add_argument("--jsonl", action="store_true", help='answer each {"query": ...} line on stdin with one line')
    return run(parser, _search)
