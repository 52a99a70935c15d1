"""The part of a long message that a query matched."""

import re
from collections.abc import Collection

_TOKEN_REST = re.compile(r"[!-~]{0,500}")


def excerpt(text: str, terms: Collection[str], chars: int) -> str:
    """About `chars` characters. It splits no token, so a secret in it is still whole for the redactor."""
    if len(text) <= chars:
        return text
    lower, step = text.lower(), max(chars // 2, 50)
    # A stem may end in a letter that its word lacks: "deploy" gives "deploi".
    starts = [term[:-1] if len(term) > 4 else term for term in terms]
    start = max(range(0, len(text), step), key=lambda at: sum(each in lower[at : at + chars] for each in starts))
    found = [at for each in starts if (at := lower.find(each, start, start + chars)) >= 0]
    start = max(start, min(found, default=0) - chars // 4)
    end = start + chars
    start -= _token_length(text[max(0, start - 500) : start][::-1])
    end += _token_length(text[end:])
    return ("…" if start else "") + text[start:end] + ("…" if end < len(text) else "")


def _token_length(text: str) -> int:
    match = _TOKEN_REST.match(text)
    return match.end() if match else 0
