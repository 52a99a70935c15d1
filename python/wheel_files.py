"""Wheel work for a Python that has no pip: `unpack WHEEL SITE` and `repack SITE FOLDER`."""

import base64
import csv
import errno
import hashlib
import io
import re
import sys
import zipfile
import zlib
from email.parser import HeaderParser
from pathlib import Path, PurePosixPath

# src/platform/runtime/install/installers.ts reads these from stderr.
DAMAGED = "BadZipFile"
NEEDS_OTHERS = "has dependencies"


def has_dependencies(wheel: zipfile.ZipFile) -> bool:
    """A requirement under any marker but an extra counts: we do not evaluate markers."""
    name = next((name for name in wheel.namelist() if re.fullmatch(r"[^/]+\.dist-info/METADATA", name)), None)
    if name is None:
        raise zipfile.BadZipFile("no METADATA")
    metadata = HeaderParser().parsestr(wheel.read(name).decode("utf-8", "replace"))
    return any(not re.search(r";.*\bextra\s*==", line) for line in metadata.get_all("Requires-Dist", []))


def destination(name: str) -> PurePosixPath | None:
    """Where `pip install --target` puts a member; None for scripts and headers, which the launcher never uses."""
    path = PurePosixPath(name)
    if path.is_absolute() or ".." in path.parts or re.search(r"[\\:]", name):
        raise zipfile.BadZipFile("a path leaves the install")
    if not path.parts[0].endswith(".data"):
        return path
    return PurePosixPath(*path.parts[2:]) if path.parts[1] in ("data", "purelib", "platlib") else None


def unpack(path: Path, site: Path) -> None:
    with zipfile.ZipFile(path) as wheel:
        if has_dependencies(wheel):
            sys.exit(NEEDS_OTHERS)
        for member in wheel.infolist():
            if member.is_dir() or (relative := destination(member.filename)) is None:
                continue
            target = site / relative
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(wheel.read(member))
            if member.external_attr >> 16 & 0o100:
                target.chmod(0o755)


def recorded_files(site: Path, info: Path) -> list[str] | None:
    """A package's files, or None when one is missing or changed, as after an upgrade in place."""
    names = []
    for recorded, digest, _size in filter(None, csv.reader((info / "RECORD").read_text("utf-8").splitlines())):
        # pip records a data file where it was before it moved into the target.
        name = re.sub(r"^(\.\./)+", "", recorded)
        if re.match(r"(bin|Scripts)/|.*\.pyc$|.*\.dist-info/(INSTALLER|REQUESTED|direct_url\.json)$", name):
            continue
        if not (site / name).is_file():
            return None
        found = base64.urlsafe_b64encode(hashlib.sha256((site / name).read_bytes()).digest()).rstrip(b"=")
        if digest.startswith("sha256=") and digest != f"sha256={found.decode()}":
            return None
        names.append(name)
    return sorted(set(names))


def repack(site: Path, folder: Path) -> None:
    """Makes wheels again from an install that came with none, such as uv's from an index."""
    folder.mkdir(parents=True, exist_ok=True)
    for info in site.glob("*.dist-info"):
        if not (info / "RECORD").is_file() or (names := recorded_files(site, info)) is None:
            continue
        tag = HeaderParser().parsestr((info / "WHEEL").read_text("utf-8")).get_all("Tag", ["py3-none-any"])[-1]
        record = f"{info.name}/RECORD"
        with zipfile.ZipFile(
            folder / f"{info.stem}-{tag}.whl", "w", zipfile.ZIP_DEFLATED, strict_timestamps=False
        ) as wheel:
            for name in names:
                if name != record:
                    wheel.write(site / name, name)
            rows = io.StringIO()
            csv.writer(rows).writerows([name, "", ""] for name in names)
            wheel.writestr(record, rows.getvalue())


if __name__ == "__main__":
    try:
        {"unpack": unpack, "repack": repack}[sys.argv[1]](Path(sys.argv[2]), Path(sys.argv[3]))
    except (zipfile.BadZipFile, zlib.error, EOFError):
        sys.exit(DAMAGED)
    except OSError as error:
        sys.exit(errno.errorcode.get(error.errno or 0, "OSError"))
