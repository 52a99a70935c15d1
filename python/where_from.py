"""Says whether a program of a goal's check would import one of the project's modules from the original repository.

It is given with -c to the project's own Python, which may be old, in the sandbox. Its arguments are the program and
that program's. It only looks for modules, and imports none of them.
"""

from __future__ import annotations

import sys

# The working folder, in which a file could stand in for a module of the standard library.
sys.path[:] = [entry for entry in sys.path if entry]

import os  # noqa: E402
import re  # noqa: E402
from collections.abc import Iterator  # noqa: E402
from importlib.util import find_spec  # noqa: E402
from pathlib import Path  # noqa: E402

ORIGINAL = Path(os.environ["WHERE_FROM_ORIGINAL"])
COPY = Path(os.environ["WHERE_FROM_COPY"])
STANDARD_LIBRARY = Path(os.__file__).resolve().parent
INSTALLED = {"site-packages", "node_modules"}
PYTEST_SETTINGS = ("pytest.ini", "pytest.toml", "pyproject.toml", "tox.ini", "setup.cfg")


def read(path: Path) -> str:
    return path.read_text(errors="replace") if path.is_file() else ""


def is_originals_code(path: Path) -> bool:
    real = path.resolve()
    folders = (real, *real.parents)
    # A conda environment in the original holds the standard library too.
    is_pythons_own = STANDARD_LIBRARY in folders
    return ORIGINAL in folders and COPY not in folders and not INSTALLED & set(real.parts) and not is_pythons_own


def pytests_folders() -> list[str]:
    """What pytest, or a conftest.py, puts first on the path before the tests import anything."""
    here = Path.cwd()
    settings = "\n".join(read(here / name) for name in PYTEST_SETTINGS)
    setting = re.search(r"^pythonpath\s*=\s*(\[[^]]*\]|.*(?:\n[ \t]+\S.*)*)", settings, re.MULTILINE)
    folders = re.findall(r"[^\s\"',\[\]]+", setting.group(1)) if setting else []
    if any("sys.path.insert" in read(file) for file in (here / "conftest.py", *here.glob("test*/conftest.py"))):
        folders += ["src", "."]
    if any(any(here.glob(pattern)) for pattern in ("conftest.py", "test_*.py", "*_test.py", "test*/__init__.py")):
        folders.append(".")
    return folders


def is_interpreter(program: Path) -> bool:
    return program.name.startswith(("python", "pypy", "coverage"))


def first_folders(program: Path, args: list[str]) -> list[str]:
    """Where the program looks before it looks in the environment."""
    folders = pytests_folders() if {"pytest", "py.test"} & {program.name, *args} else []
    if not is_interpreter(program):
        return [*folders, str(program.parent)]
    script = next((arg for arg in args if arg in ("-m", "-c") or arg.endswith(".py")), "")
    return [*folders, str(Path(script).parent)]


def module_names(folder: Path) -> Iterator[str]:
    for entry in folder.iterdir() if folder.is_dir() else ():
        if entry.suffix == ".py" or (entry.is_dir() and any(entry.glob("*.py"))):
            yield entry.stem


def projects_modules() -> set[str]:
    folders = [Path(entry) for entry in sys.path if is_originals_code(Path(entry))]
    names = {name for folder in (*folders, Path.cwd(), Path.cwd() / "src") for name in module_names(folder)}
    # setuptools maps names to folders in a module that the environment imports at its start.
    for module in [module for name, module in sys.modules.items() if name.startswith("__editable__")]:
        names.update(getattr(module, "MAPPING", ()))
    return {name for name in names if name.isidentifier()}


def place_of(name: str) -> Path | None:
    try:
        spec = find_spec(name)
    except (ImportError, ValueError):
        return None
    place = spec and next(iter(spec.submodule_search_locations or ()), spec.origin)
    return Path(place) if place and Path(place).is_absolute() else None


def is_imported(name: str) -> bool:
    statement = re.compile(rf"^\s*(?:import|from)\s+{name}\b", re.MULTILINE)
    for folder, folders, files in os.walk(COPY):
        folders[:] = [each for each in folders if each not in INSTALLED and not each.startswith(".")]
        if any(file.endswith(".py") and statement.search(read(Path(folder, file))) for file in files):
            return True
    return False


def find_fault(program: Path, args: list[str]) -> str | None:
    sys.path[:0] = [str(Path(folder).resolve()) for folder in first_folders(program, args)]
    named = [Path(entry).resolve() for entry in os.environ.get("PYTHONPATH", "").split(os.pathsep) if entry]
    # What only the original has, such as the person's unfinished work, matters only if something asks for it.
    asked = " ".join([*args, "" if is_interpreter(program) else read(program)])
    for name in sorted(projects_modules()):
        place = place_of(name)
        if (
            place
            and is_originals_code(place)
            and (re.search(rf"(-m|from|import) {name}\b", asked) or is_imported(name))
        ):
            return "PYTHONPATH" if place.resolve().parent in named else str(place)
    return None


if __name__ == "__main__":
    fault = find_fault(Path(sys.argv[1]), sys.argv[2:])
    if fault:
        print("dsh-loopx python", fault)
