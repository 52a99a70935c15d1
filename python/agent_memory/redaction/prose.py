"""Secrets in sentences. The less a value looks like a word, the less its context has to say."""

from bisect import bisect_left
from collections.abc import Iterator
from enum import Enum, auto

from . import cues
from .names import Kind
from .values import CHARACTER, REACH, Place, is_code, is_secret, is_stand_in, is_strong, looks_random, read, trim
from .view import HIDDEN, Pattern, Span, View
from .words import is_ordinary, is_passphrase


class Shape(Enum):
    RANDOM = auto()
    """Long, in mixed case."""
    COMPLEX = auto()
    """Letters, digits and a symbol, or short and random."""
    HEX = auto()
    """Or a UUID, or random in one case: as often an id as a key."""
    MIXED = auto()
    """A word with digits."""
    DIGITS = auto()


Cue = tuple[int, str]
"""Where a cue ends, and its kind."""

_CANDIDATE = Pattern(rf"(?<!{CHARACTER})(?![A-Za-z]{{1,15}}+[.,:?]?(?!{CHARACTER})){CHARACTER}{{4,}}+")
_PREFIX = Pattern(r"""[("'`\[]*+(?:\*\*(?=.*\*\*))?(?:(?:[A-Za-z_]{2,20}[:=]|:|=>?|->)["'`]?(?=[^=/]))?""")
_PAIR = Pattern(r"[A-Za-z][\w.@-]{1,30}[/:](?=[^/]{6,}$)")
_HEX = Pattern(r"(?:0x)?[0-9a-fA-F]{16,}|[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}")
_TOKEN = Pattern(r"(?=.*[A-Za-z0-9]{10})[\w+/.~:-]{16,}={0,2}")
_COMPLEX = Pattern(r"(?=.*\d)(?=.*[!@#$%^&*+~?])(?!.*(?:[=/(\[{<]|@v?\d+\.|@\d\d?$))(?![a-z]*[#@!]\d+$).{8,40}")
_SERIAL = Pattern(r"[A-Z0-9]{4,8}(?:-[A-Z0-9]{4,8}){2,}")
_NAME = Pattern(r"[A-Z]{2,10}-\d+|[a-z][a-z0-9]*(?:[-_/.][a-z0-9]+)*[-_/.][a-z]+\d?|.*@v?\d+\..*")
_PUBLIC = Pattern(r"AAAA[BCE]|pk_|ssh-|age1|sha\d+[-:]|MI[IG]|MF[kw]")
_ID = Pattern(
    r"(?:sha\d+|h1|md5|req|msg|cus|sub|pi|ch|in|pm|evt|price|prod|acct|txn|cs|pk|call|toolu|chatcmpl|cmpl|run|asst"
    r"|thread|file|org|proj|user|usr|resp|batch|ftjob|dpl|prj|team|cli|ou|oc|id|job|task|trace|order|session|phc|ssh"
    r"|seti|si)[-_:]|AAAA[BCE]|Qm\w{44}$|bafy|bc1|[13][1-9A-HJ-NP-Za-km-z]{32,33}$|age1|iVBOR|/9j/|R0lGO|MI[IG]|MF[kw]"
    r"|eyJ|[0-7][0-9A-Z]{25}$"
)
_PREFIXED = Pattern(r"(?:[a-z][a-z0-9]{1,11}[_-]){1,3}(?=[\w-]*[A-Z])(?=[\w-]*[a-z])[A-Za-z0-9][\w-]{27,}")
_CLAUSE_END = Pattern(r"[.,;!)]?[ ]{0,9}$|[.,;] | and |[，。；、！）]| \(")
_PHRASE = Pattern(r"[a-z]{3,12}(?: [a-z]{3,12}){3,11}")
_GROUPED = Pattern(r"(?:app[\w -]{0,18}password|应用专用密码)[^\n]{0,30}?\b((?:[a-z]{4} ){3}[a-z]{4})\b")


def find(view: View) -> Iterator[Span]:
    found = [(cue.end(), cue.lastgroup or "") for cue in cues.LATIN.re.finditer(view.low)]
    if not view.low.isascii():
        found = sorted(found + [(cue.end(), cue.lastgroup or "") for cue in cues.HAN.re.finditer(view.low)])
    for match in _CANDIDATE.re.finditer(view.text):
        word = match[0]
        if HIDDEN in word or "://" in word or view.is_taken(match.end() - 3) or not found and len(word) < 8:
            continue
        prefix = _PREFIX.re.match(word[:REACH])
        assert prefix
        start, value = match.start() + prefix.end(), word[prefix.end() :]
        if len(value) <= 4 * REACH:
            value = trim(value.removesuffix("**") if "**" in prefix[0] else value)
        end, value = start + len(value), value[:REACH]
        following = bisect_left(found, (start + 1, ""))
        before = [cue for cue in found[max(0, following - 3) : following] if cue[0] > start - 120]
        is_cued = bool(before) or following < len(found) and found[following][0] < end + 70
        if value.isalpha() and len(value) < 16 or not is_cued and value.islower():
            continue
        if (pair := _PAIR.re.match(value)) and _is_pair(before, start, pair[0][:-1], value[pair.end() :]):
            yield start + pair.end(), end, "password"
        elif (shape := _shape(value)) and (label := _label(view, start, end, shape, before, is_cued)):
            yield start, end, label
    if any(kind != "login" for _, kind in found):
        yield from _spoken(view)


def _shape(value: str) -> Shape | None:
    if value.isdigit():
        return Shape.DIGITS if len(value) >= 4 else None
    if _HEX.re.fullmatch(value) or _SERIAL.re.fullmatch(value) and looks_random(value):
        return Shape.HEX
    if not is_strong(value) or is_stand_in(value):
        return None
    one_case = value.islower() or value.isupper()
    if _TOKEN.re.fullmatch(value) and looks_random(value):
        return Shape.HEX if one_case else Shape.RANDOM
    if is_code(value) or _NAME.re.fullmatch(value):
        return None
    is_jumble = len(value) >= 10 and not one_case and value.isalnum() and looks_random(value)
    return Shape.COMPLEX if is_jumble or _COMPLEX.re.fullmatch(value) else Shape.MIXED


def _is_pair(before: list[Cue], start: int, user: str, password: str) -> bool:
    """`admin/hunter2`, or any user's name after a word about logging in."""
    announced = bool(before) and before[-1][1] in ("login", "password") and before[-1][0] > start - 50
    if user.lower() in ("root", "admin", "administrator"):
        return _shape(password) in (Shape.COMPLEX, Shape.MIXED) or announced and _shape(password) is not None
    return announced and _shape(password) in (Shape.COMPLEX, Shape.MIXED, Shape.RANDOM) and not looks_random(user)


def _label(view: View, start: int, end: int, shape: Shape, before: list[Cue], is_cued: bool) -> str | None:
    low, value = view.low, view.text[start : min(end, start + REACH)]
    is_id = shape in (Shape.RANDOM, Shape.HEX) and bool(_ID.re.match(value))
    label = None
    for position, kind in reversed(before):
        if _announces(kind, low[position:start], value, shape, is_id):
            label = {"key": "secret", "pin": "pin"}.get(kind, "password")
            break
    if not label and not is_id and shape is not Shape.DIGITS:
        label = is_cued and _named_after(low, end, shape) or _by_shape(view, start, end, shape, is_cued)
    if not label or shape is Shape.DIGITS and cues.UNIT.re.match(low, end):
        return None
    return None if _is_labelled_otherwise(low, start, shape, before) else label


def _is_labelled_otherwise(low: str, start: int, shape: Shape, before: list[Cue]) -> bool:
    lead = low[max(0, start - 40) : start]
    filler = cues.FILLER.re.match(lead[::-1])
    assert filler
    label_end = len(lead) - filler.end()
    if not cues.OTHER_LABEL.re.search(lead, max(0, label_end - 18), label_end):
        return False
    if shape is Shape.COMPLEX and before and before[-1][1] == "password":
        return False
    # In "the password for the server is ...", the nearer noun only says whose it is.
    owned = any(kind != "login" and low.startswith((" for ", " of ", " on ", " to "), at) for at, kind in before)
    return not (owned and cues.LINKED.re.search(lead))


def _announces(kind: str, gap: str, value: str, shape: Shape, is_id: bool) -> bool:
    if kind == "key" and shape is Shape.DIGITS or HIDDEN in gap and shape is not Shape.COMPLEX:
        return False
    direct = bool(cues.DIRECT.re.fullmatch(gap))
    if not direct and (is_id or cues.QUALIFIES.re.match(gap)):
        return False
    linked = direct or bool(cues.LINKED.re.search(gap[-24:])) and not cues.BREAK.re.search(gap.rstrip(" \n`\"'"))
    if kind == "pin":
        return linked and len(gap) < 40 and len(value) <= 10 and (shape is Shape.DIGITS or direct)
    if kind == "key":
        if shape is Shape.MIXED:
            return direct and len(value) >= 12 and looks_random(value)
        return linked and not _PUBLIC.re.match(value)
    if cues.AFTER_USER.re.search(gap[-56:]):
        return shape is not Shape.HEX and len(value) >= 6
    if kind == "login":
        return len(gap) < 60 and (shape is Shape.COMPLEX or shape is Shape.RANDOM and len(value) < 20)
    if shape is Shape.DIGITS:
        return direct and len(value) >= (4 if gap.strip() else 6) or linked and len(value) >= 6 and len(gap) < 40
    return linked or shape is Shape.COMPLEX


def _named_after(low: str, end: int, shape: Shape) -> str | None:
    """As in "... is the password"."""
    after = cues.NAMED_AFTER.re.match(low, end, end + 80)
    if not after or cues.QUALIFIES.re.match(low, after.end()) or cues.OTHER_LABEL.re.search(after[0]):
        return None
    return "password" if after["password"] else None if shape is Shape.MIXED else "secret"


def _by_shape(view: View, start: int, end: int, shape: Shape, is_cued: bool) -> str | None:
    """Values that nothing announces: an unknown provider's key, or a whole message that answers "what is the key?"."""
    text = view.text
    if end - start > 200 or shape not in (Shape.RANDOM, Shape.COMPLEX):
        return None
    value = text[start:end]
    is_alone = len(text) < REACH and not (text[:start] + text[end:]).strip(" \n`\"'")
    if shape is Shape.COMPLEX:
        if value.islower() or value.isupper():
            return None
        is_generated = len(value) >= 12 and any(mark in value for mark in "!#%^&*") and looks_random(value)
        is_paired = cues.AFTER_USER.re.search(view.low[max(0, start - 56) : start])
        return "password" if is_alone or is_generated or is_paired else None
    if is_alone or _PREFIXED.re.fullmatch(value):
        return "token"
    return "token" if is_cued and len(value) >= 20 and "/" not in value else None


def _spoken(view: View) -> Iterator[Span]:
    """Passwords made of letters alone, which need a sentence that says so outright."""
    text = view.text
    for match in cues.SAYS_PASSWORD.re.finditer(view.low):
        if not (value := read(text, match.end())):
            continue
        phrase = _PHRASE.re.match(text, value.start)
        if value.quote:
            if is_secret(value.text, Kind.PASSWORD, Place.LITERAL):
                yield value.start, value.end, "password"
        elif phrase and is_passphrase(phrase[0]) and _CLAUSE_END.re.match(text, phrase.end()):
            yield phrase.start(), phrase.end(), "password"
        elif len(value.text) >= 6 and _CLAUSE_END.re.match(text, value.end) and not match[0].startswith("secret"):
            is_compound = value.text.count("-") == 1 and not any(map(str.isdigit, value.text))
            if not is_compound and not is_ordinary(value.text) and is_secret(value.text, Kind.PASSWORD, Place.FIELD):
                yield value.start, value.end, "password"
    if view.has(("app", "应用")):
        for match in _GROUPED.re.finditer(view.low):
            if is_passphrase(match[1]):
                yield match.start(1), match.end(1), "password"
