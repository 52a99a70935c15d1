"""Remove secrets from text. With no arguments, run a self-test. As a module, offers `Redactor`."""

import sys
from pathlib import Path

# Isolated mode leaves the script's folder off the path.
sys.path.insert(0, str(Path(__file__).resolve().parent))

from agent_memory.redaction import RedactionError, Redactor  # noqa: E402

__all__ = ["RedactionError", "Redactor"]

if __name__ == "__main__":
    from agent_memory.redaction.command import main

    sys.exit(main())
