"""Writes the notes, redacted, as JSON for `dsh-loopx memory import`. Captured messages are not included."""

import argparse
import json

from .. import files
from ..failure import Failure
from ..notes import transfer
from ..places import typed_path
from ..store import Store
from ..store.projects import reach_of
from . import parser_for, print_json, run


def _export(store: Store, args: argparse.Namespace) -> int:
    folder, target = typed_path(args.project), typed_path(args.file if args.file != "-" else None)
    document = transfer.export(store, reach_of(store, str(folder)) if folder else None)
    if not document["groups"]:
        where = "for that folder" if folder else f"in {store.root}"
        raise Failure("not_found", f"There are no notes {where}.", "Check --project and --root.")
    text = json.dumps(document, ensure_ascii=False, indent=2)
    if target is None:
        print(text)
        return 0
    if target.exists():
        raise Failure("bad_request", f"{target} exists, and was left as it is.", "Name a new file.")
    files.write_text(target, f"{text}\n")
    print_json({"wrote": str(target), "notes": sum(len(group["notes"]) for group in document["groups"])})
    return 0


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("file", nargs="?", metavar="FILE", help="a new file to write (default: stdout)")
    parser.add_argument("--project", metavar="FOLDER", help="only this project's notes; the folder may be gone")
    return run(parser, _export)
