"""What the memory commands share: finding the store, UTF-8 streams, and one way to fail."""

import argparse
import io
import json
import os
import sys
from collections.abc import Callable

from ..failure import Failure, as_failure
from ..places import typed_path
from ..store import Store
from ..store.locate import locate

Command = Callable[[Store, argparse.Namespace], int]


def parser_for(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--root", help="the store (default: $AGENT_MEMORY_ROOT, else the one that the plugin uses)")
    parser.add_argument("--dsh-home", help="DSH's home (default: $DSH_HOME, else ~/.dsh)")
    parser.add_argument("--plugin-state", help=argparse.SUPPRESS)
    return parser


def print_json(value: object) -> None:
    print(json.dumps(value, ensure_ascii=False), flush=True)


def warn(message: str) -> None:
    print(message, file=sys.stderr)


def project_folder(store: Store, given: str | None) -> str:
    """--project, else the nearest folder of this git repository that the store knows, else the current one."""
    from pathlib import Path

    from .. import files, notes
    from ..store import history
    from ..store.projects import folders_up_to_repository, project_key

    if folder := typed_path(given):
        return str(folder)
    folders = [str(each) for each in folders_up_to_repository(Path.cwd())]
    if len(folders) == 1:
        return folders[0]
    known = {history.header_of(path).get("project") for path in files.listing(store.history, ".jsonl")}
    known |= {file.owner for file in notes.all_files(store)}
    return next((each for each in folders if project_key(each) in known), folders[0])


def run(parser: argparse.ArgumentParser, command: Command) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")
    args = parser.parse_intermixed_args()
    try:
        located = locate(args.root, args.dsh_home, args.plugin_state, sys.argv[0])
        store = located.store
        for other in located.others:
            warn(f"This works on {store.root}. A profile uses {other}; pass that as --root to reach it.")
        store.convert_old_notes()
        return command(store, args)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader, such as `head`, has had enough; Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (Failure, OSError) as error:
        failure = as_failure(error)
        where = f" ({error.filename})" if isinstance(error, OSError) and error.filename else ""
        warn(f"{parser.prog}: {failure.message}{where} {failure.hint}")
        return 2
