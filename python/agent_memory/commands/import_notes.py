"""Adds the notes that `dsh-loopx memory export` wrote. It removes nothing, and skips notes that are there already."""

import argparse
import os
import sys
from dataclasses import replace

from .. import files
from ..failure import Failure
from ..notes import transfer
from ..notes.transfer import Group
from ..places import typed_path
from ..store import Store
from ..store.projects import folder_of, project_key
from . import parser_for, print_json, run, warn

MAX_BYTES = 4 * 1024 * 1024


def _read(name: str) -> str:
    path = typed_path(name)
    if name == "-":
        data = sys.stdin.buffer.read(MAX_BYTES + 1)
    elif path and path.is_file():
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    else:
        raise Failure("not_found", f"There is no file {path}.", "Name the file that the export wrote.")
    if len(data) > MAX_BYTES:
        raise Failure("too_large", "The file is over 4 MiB.", "Export one project at a time, with --project.")
    if line := files.damaged_line(data):
        raise Failure("not_text", f"Line {line} of the file is not UTF-8 text.", "Save it as UTF-8, or export again.")
    return files.decode(data)


def _chosen_project(groups: list[Group], given: str | None) -> str:
    names = {group.project: group.folder or group.project for group in groups if group.scope == "project"}
    # The folder may be another system's, so it is first compared as it was typed.
    spellings = {given, (given or "").strip("\"'").rstrip("/\\"), str(typed_path(given))}
    chosen = [key for key, name in names.items() if given is None or name in spellings]
    if len(chosen) != 1:
        listed = ", ".join(map(str, names.values())) or "none"
        raise Failure("bad_request", f"Which project is meant? The file has: {listed}.", "Name one with --from.")
    return str(chosen[0])


def _in_folder(group: Group, folder: str) -> Group:
    return replace(group, project=project_key(folder), folder=folder)


def _placed(store: Store, groups: list[Group], args: argparse.Namespace) -> list[Group]:
    folder = typed_path(args.project)
    if folder is None:
        if args.source:
            raise Failure("bad_request", "--from needs --project.", "Name the folder that the notes go to.")
        # Links may make the same path another project here.
        return [_in_folder(each, each.folder) if each.folder and _is_here(each) else each for each in groups]
    if not folder.is_dir():
        raise Failure("not_found", f"There is no folder {folder}.", "Give --project the project's folder.")
    old = _chosen_project(groups, args.source)
    return [_in_folder(each, folder_of(store, str(folder))) for each in groups if each.project == old]


def _is_here(group: Group) -> bool:
    # Unlike Path.is_dir, this does not raise on a name that is too long or may not be looked at.
    return os.path.isdir(group.folder or "")  # noqa: PTH112


def _import(store: Store, args: argparse.Namespace) -> int:
    groups = _placed(store, transfer.parse(store, _read(args.file)), args)
    summary = transfer.add(store, groups)
    for group in groups:
        if group.scope == "project" and not _is_here(group):
            name = store.redact(group.folder or str(group.project))
            cure = "If it is elsewhere, import again with --from that name and --project its folder."
            summary["warnings"].append(f"The project {name} was not found on this machine. {cure}")
    for warning in summary["warnings"]:
        warn(warning)
    print_json(summary)
    return 0


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("file", metavar="FILE", help="the export, or - to read it from stdin")
    parser.add_argument("--project", metavar="FOLDER", help="import only one project's notes, into this folder's")
    parser.add_argument("--from", dest="source", metavar="FOLDER", help="which project, if the file has several")
    return run(parser, _import)
