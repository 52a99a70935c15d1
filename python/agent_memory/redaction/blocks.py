"""Secrets that span words or lines: private keys, seed phrases and recovery codes."""

from collections.abc import Iterator

from .values import looks_random
from .view import Pattern, Span, View
from .words import FUNCTION_WORDS, word_set

_ARMOUR = Pattern(
    r"(BEGIN|END) (?:[A-Z0-9]{1,12} ){0,3}(?:PRIVATE KEY(?: BLOCK)?|SECRET KEY)"
    r"|BEGIN OpenVPN Static key V1|Private-Lines: \d+"
)
_PUBLIC = Pattern(r"BEGIN (?:[A-Z0-9]{1,12} )?(?:PUBLIC KEY(?: BLOCK)?|CERTIFICATE(?: REQUEST)?|SIGNATURE)")
# What stands between two lines of a key that was pasted, quoted, escaped or joined in source code.
_BETWEEN = r"""(?:[\s"'>#,-]|\\{1,2}[rn]?|\+(?=\s)|(?:Proc-Type|DEK-Info|Version|Comment):[^\n\\]{0,100}){0,200}+"""
_BODY_LINE = Pattern(rf"{_BETWEEN}([A-Za-z0-9+/=]++)")
_ARMOUR_NEXT = Pattern(rf"{_BETWEEN}END ")
_LINE_END = Pattern(r"""[ ]?$|\\|["'.…]""")
_TAIL = Pattern(
    r"""(?<![A-Za-z0-9+/=])(?:[A-Za-z0-9+/=]{16,}+(?:\s|\\r|\\n){0,20}+)++(?:[A-Za-z0-9+/=]{1,15}+(?:\s|\\n){1,20}+)?"""
)
# The first bytes of PKCS#1, PKCS#8, SEC 1 and OpenSSH keys, and of a key file encoded once more.
_HEADLESS = Pattern(
    r"MII[A-Za-z0-9+/]{3}IBA[AD]|MHcCAQEE|MIG[A-Za-z]AgEA|MIGkAgEB|MC4CAQAw|b3BlbnNzaC1rZXktdjE"
    r"|LS0tLS1CRUdJTi(?:BSU0EgUFJJVkFURS|BQUklWQVRF|BFQyBQUklWQVRF|BPUEVOU1NIIFBSSVZBVEU)"
)
_SEED_WORDS = word_set("seed mnemonic phrase seedphrase wallet words metamask")
_SEED = Pattern(r"(?<![\w'])(?:\d\d?[.)] ?)?[a-z]{3,8}(?:[\s,，、]{1,9}+(?:\d\d?[.):] ?)?[a-z]{3,8}\b){11,}+")
_INFLECTED = Pattern(r"(?:[^su]s|[^e]ed|...ing)$")
_SEED_WORD = Pattern(r"[a-z]+")
# Words of sentences that BIP 39's list lacks.
_NOT_SEED = FUNCTION_WORDS - word_set(
    "all any can this that they then there what when where will you have into just only also very must please ask use"
    " enter same"
)
_CODE_WORDS = word_set("recovery backup fa scratch totp mfa authenticator")
_CODES_CUE = Pattern(
    r"(?:recovery|backup|2fa|scratch) (?:codes?|keys?)|恢复(?:代?码|密钥)|备用(?:验证)?码"
    r"|(?:totp|2fa|authenticator|mfa) (?:secret|seed|setup key|key)"
)
_CODES = Pattern(
    r"[^\n:是]{0,40}?[:\n是s]\s{0,9}((?:(?:\b(?=[a-z-]{0,40}\d)[a-z0-9]{4,16}(?:-[a-z0-9]{4,8}){0,8}"
    r"|\b[a-z]{4,6}-[a-z0-9]{4,6})\b[\s,，、*-]{0,9}+){1,40}+)"
)
_BASE32 = Pattern(r"[^\n]{0,30}?\b((?:[a-z2-7]{4} ){3,15}[a-z2-7]{4})\b")


def find(view: View) -> Iterator[Span]:
    text = view.text
    if "BEGIN " in text:
        _pass_over_public(view)
    if "KEY" in text or "Private-" in text or "Static" in text:
        done = 0
        for match in _ARMOUR.re.finditer(text):
            if match[1] == "END":
                yield from _tail(text, max(done, match.start() - 16_384), match.start())
                done = match.end()
            elif match.start() >= done and (span := _body(text, match.end())):
                done = span[1]
                yield span
    if "MI" in text or view.has(("mhcc", "mc4c", "b3bl", "ls0t")):
        done = 0
        while (head := _HEADLESS.re.search(text, done)) is not None:
            span = _body(text, head.start())
            done = span[1] if span else head.end()
            if span:
                yield span
    is_bare = text.count(" ") in (11, 23) and text.replace(" ", "").isalpha()
    if is_bare or view.words & _SEED_WORDS or view.has(("助记词", "钱包", "恢复短语")):
        yield from _seed_phrases(view)
    if view.words & _CODE_WORDS or "恢复" in text or "备用" in text:
        yield from _codes(view)


def _pass_over_public(view: View) -> None:
    """Certificates and public keys look as random as any secret."""
    done = 0
    while armour := _PUBLIC.re.search(view.text, done):
        done = armour.end()
        if span := _body(view.text, done):
            view.take(span[0], done := span[1])


def _body(text: str, position: int) -> Span | None:
    """The base64 lines from `position` on. No end line is needed, since a paste may be cut short."""
    start = end = 0
    while line := _BODY_LINE.re.match(text, position):
        if len(line[1]) < 16:
            is_last = _LINE_END.re.match(text, line.end()) and not line[1].istitle() and not line[1].islower()
            if line[1] == "END" or not start or not (is_last or _ARMOUR_NEXT.re.match(text, line.end())):
                break
        start, end, position = start or line.start(1) + 1, line.end(1), line.end()
    return (start - 1, end, "private-key") if start else None


def _tail(text: str, start: int, end: int) -> Iterator[Span]:
    """The lines above an end line whose beginning was not pasted."""
    before = text[start:end].rstrip("- ")
    for match in _TAIL.re.finditer(before):
        if match.end() == len(before):
            yield start + match.start(), start + match.start() + len(match[0].rstrip()), "private-key"


def _seed_phrases(view: View) -> Iterator[Span]:
    for match in _SEED.re.finditer(view.text):
        run: list[tuple[int, int]] = []
        for word in [*_SEED_WORD.re.finditer(view.text, match.start(), match.end()), None]:
            if word and word[0] not in _NOT_SEED:
                run.append(word.span())
                continue
            if len(run) >= 12 and not _is_sentence([view.text[start:end] for start, end in run]):
                yield run[0][0], run[-1][1], "seed-phrase"
            run = []


def _is_sentence(words: list[str]) -> bool:
    """BIP 39's words are almost all uninflected."""
    return sum(word in FUNCTION_WORDS or bool(_INFLECTED.re.search(word)) for word in words) * 4 > len(words)


def _codes(view: View) -> Iterator[Span]:
    for cue in _CODES_CUE.re.finditer(view.low):
        for pattern in (_BASE32, _CODES):
            if match := pattern.re.match(view.low, cue.end()):
                codes = match[1].rstrip(" \n,，、*-")
                digits = sum(map(str.isdigit, codes))
                if len(codes) >= 10 and (
                    digits >= 2 or looks_random(codes) or view.text[match.start(1) : match.end(1)].isupper()
                ):
                    yield match.start(1), match.start(1) + len(codes), "recovery-code"
