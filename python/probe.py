"""Describes the interpreter that runs it. Any Python must be able to answer, so the syntax is Python 2's too."""

import json
import os
import site
import sys


def has_pip():  # type: () -> bool
    try:
        from importlib.util import find_spec
    except ImportError:
        return False
    return find_spec("pip") is not None


def pip_wheel_folders():  # type: () -> list[str]
    """Where ensurepip takes its pip from. Debian removes ensurepip, but may still have the folder."""
    import sysconfig

    bundled = os.path.join(sysconfig.get_path("stdlib"), "ensurepip", "_bundled")  # noqa: PTH118
    return [folder for folder in (bundled, sysconfig.get_config_var("WHEEL_PKG_DIR")) if folder]


facts = {
    "version": ".".join(str(part) for part in sys.version_info[:3]),
    "executable": sys.executable,
    # A virtual environment may be deleted. Links stay unresolved, so a patch upgrade keeps the path.
    "base": getattr(sys, "_base_executable", None) or sys.executable,
    "pip": has_pip(),
    "userSite": site.getusersitepackages(),
    "pipWheelFolders": pip_wheel_folders(),
}
# A shim may print a banner first, and stdout may have any encoding: hence the marker and ASCII.
sys.stdout.write("\ndsh-loopx-probe " + json.dumps(facts) + "\n")
