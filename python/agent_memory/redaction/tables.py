"""Secrets told by their column or row: CSV, Markdown and console tables, SQL inserts, .pgpass and Kubernetes data."""

import re
from collections.abc import Generator, Iterator

from .names import Kind, classify
from .values import Place, is_secret
from .view import Pattern, Span, View

_SEPARATORS = {"|": r"\|", "│": "│", "\t": r"\t", ",": ",", "，": "，", ";": ";", "  ": r"[ ]{2}", " ": "[ ]"}
_CELLS = {
    separator: Pattern(
        rf"""[ ]*+("(?:[^"]|"")*+"|'(?:[^']|'')*+'|(?:(?!{source}).)*+)(?:[ ]*{source}|$)"""
        if separator.strip(" ")
        else rf"[ ]*+((?:(?!{source}).)++)"
    )
    for separator, source in _SEPARATORS.items()
}
_GATES = ("pass", "pw", "secret", "token", "key", "pin", "cred", "密", "口令", "令牌", "秘钥")
_GATE = Pattern("|".join(_GATES))
_HEADING = Pattern(r"[\w \u2e80-\uffff.-]{1,40}")
_INSERT = Pattern(r"insert into [^\s(]{1,80} ?\(([^()]{1,600})\)\s{0,40}values")
_ROW = Pattern(r"\s{0,40},?\s{0,40}\(((?:'(?:[^']|'')*+'|\([^()]{0,200}\)|[^()'])*+)\)")
_PGPASS = Pattern(
    r"(?<!\S)(?:[A-Za-z][\w.-]{0,100}+|\*|\d{1,3}(?:\.\d{1,3}){3}):(?:\d{4,5}|\*):(?:[A-Za-z_][\w-]{0,63}|\*):(?:[A-Za-z_][\w.@-]{0,63}|\*):(\S++)"
)
_ECHOED_PGPASS = Pattern(r"""["'][\w.*-]{1,100}+:(?:\d{4,5}|\*):[\w*-]{1,63}:[A-Za-z_][\w.@-]{0,63}:([^\s"']++)["']""")
_SECRET_DATA = Pattern(r"^([ ]{0,40})(?:data|stringData):[ ]*+\n((?:\1[ ]++[^\n]*+\n?)++)")
_ENTRY = Pattern(r"""^[ ]++[\w.-]++:[ ]++["']?([^\s"']{4,}+)""")


def find(view: View) -> Iterator[Span]:
    text = view.text
    if view.has(_GATES):
        if "\n" in text or "|" in text or "\t" in text:
            yield from _columns(view)
        if "insert into" in view.low:
            yield from _inserts(view)
    if text.count(":") >= 4:
        for pattern in (_PGPASS, _ECHOED_PGPASS):
            for match in pattern.re.finditer(text):
                yield from _judge(match, Kind.PASSWORD, Place.LITERAL)
    if "kind: Secret" in text:
        offset = 0
        for document in text.split("\n---"):
            for block in (
                _SECRET_DATA.re.finditer(text, offset, offset + len(document)) if "kind: Secret" in document else ()
            ):
                for entry in _ENTRY.re.finditer(text, block.start(2), block.end(2)):
                    yield from _judge(entry, Kind.PASSWORD, Place.LITERAL)
            offset += len(document) + 4


def _judge(cell: re.Match[str], kind: Kind, place: Place) -> Iterator[Span]:
    value = cell[1].strip()
    for wrapper in ("**", "`", '"', "'"):
        if len(value) > 2 * len(wrapper) and value.startswith(wrapper) and value.endswith(wrapper):
            value = value[len(wrapper) : -len(wrapper)]
    if is_secret(value, kind, place):
        start = cell.start(1) + cell[1].find(value)
        yield start, start + len(value), kind.value


def _kind(heading: str) -> Kind | None:
    heading = heading.strip(" *`\"':")
    return classify(heading) if heading.count(" ") < 4 and _HEADING.re.fullmatch(heading) else None


def _columns(view: View) -> Iterator[Span]:
    position = 0
    while gate := _GATE.re.search(view.low, position):
        start = view.text.rfind("\n", 0, gate.start()) + 1
        line = _line(view, start)
        position = start + len(line) + 1
        separator = _separator(line)
        if not separator:
            continue
        cells = list(_CELLS[separator].re.finditer(view.text, start, position - 1))
        kinds = [_kind(cell[1]) for cell in cells]
        if separator in "|│\t,":
            # A row that names its own value: | password | hunter2 |
            for kind, cell in zip(kinds, cells[1:], strict=False):
                if kind and "=" not in cell[1].rstrip("= "):
                    yield from _judge(cell, kind, _beside(cells, cell, kind))
        if any(kinds) and all(len(cell[1]) <= 60 and "=" not in cell[1] and cell[1][-1:] != ":" for cell in cells):
            position = yield from _rows(view, position, separator, kinds)


def _beside(cells: list[re.Match[str]], cell: re.Match[str], kind: Kind) -> Place:
    """A plain word beside "password" counts only in a drawn row that holds nothing else."""
    is_pair = cell.string[cells[0].start()] == "|" and sum(bool(other[1].strip()) for other in cells) == 2
    return Place.FIELD if is_pair and kind is Kind.PASSWORD and cell[1].islower() else Place.LOOSE


def _line(view: View, start: int) -> str:
    end = view.text.find("\n", start)
    return view.text[start : end if end >= 0 else None]


def _separator(line: str) -> str | None:
    line = line.strip()
    for separator in _SEPARATORS if len(line) <= 4096 else ():
        if separator in line:
            is_heading = line.count(" ") < 6 and (line.isupper() or "user" in line.lower() or not line.isascii())
            return separator if separator != " " or is_heading else None
    return None


def _rows(view: View, position: int, separator: str, kinds: list[Kind | None]) -> Generator[Span, None, int]:
    """The secret cells of the rows from `position` on. Returns where the table ends."""
    while 0 < len(line := _line(view, position)) <= 4096:
        if line.strip(" |-+:=─┼├┤"):
            cells = list(_CELLS[separator].re.finditer(view.text, position, position + len(line)))
            if separator not in line or abs(len(cells) - len(kinds)) > (separator in "|\t"):
                break
            # Prose splits at commas and spaces too, so only a drawn table vouches for a plain word.
            is_drawn = separator in "|│\t" or separator == "," and ", " not in line
            for index, (cell, kind) in enumerate(zip(cells, kinds, strict=False)):
                if kind:
                    yield from _judge(cell, kind, Place.FIELD if is_drawn and kind is Kind.PASSWORD else Place.LOOSE)
                if index and (named := _kind(cells[index - 1][1])):
                    yield from _judge(cell, named, _beside(cells, cell, named))
        position += len(line) + 1
    return position


def _inserts(view: View) -> Iterator[Span]:
    for insert in _INSERT.re.finditer(view.low):
        kinds = [_kind(name.strip()) for name in insert[1].split(",")]
        position = insert.end()
        while any(kinds) and (row := _ROW.re.match(view.text, position, position + 4096)):
            position = row.end()
            for cell, kind in zip(_CELLS[","].re.finditer(view.text, *row.span(1)), kinds, strict=False):
                if kind and cell[1].startswith(("'", '"')):
                    yield from _judge(cell, kind, Place.LITERAL)
