"""Lists the files and lines of the store that hold secrets, as JSON. It never prints a secret."""

import argparse

from ..failure import Failure
from ..scrub import scrub
from ..store import Store
from . import parser_for, print_json, run, warn


def _scrub(store: Store, args: argparse.Namespace) -> int:
    if not store.root.exists():
        raise Failure("not_found", f"There is no memory store at {store.root}.", "Pass --root or --dsh-home.")
    findings = scrub(store, apply=args.apply)
    print_json({"applied": args.apply, "secrets": sum(each["secrets"] for each in findings), "files": findings})
    if findings and not args.apply:
        warn("Nothing was changed. Add --apply to redact these.")
    return 0


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("--apply", action="store_true", help="redact them")
    return run(parser, _scrub)
