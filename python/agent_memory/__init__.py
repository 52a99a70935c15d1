"""The memory store: capture, notes, search and redaction. Formats: docs/memory-store.md."""
