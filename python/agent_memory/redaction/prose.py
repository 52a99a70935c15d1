"""Secrets in English and Chinese sentences. The less a value looks like a word, the less its context has to say."""

from collections.abc import Iterator
from enum import Enum, auto

from .names import Kind
from .values import CHARACTER, REACH, Place, is_code, is_secret, is_stand_in, is_strong, looks_random, read, trim
from .view import HIDDEN, Pattern, Span, View
from .words import is_ordinary, is_passphrase


class Shape(Enum):
    RANDOM = auto()
    """Long, in mixed case."""
    COMPLEX = auto()
    """Letters, digits and a symbol."""
    HEX = auto()
    """Or a UUID: as often an id as a key."""
    MIXED = auto()
    """A word with digits."""
    DIGITS = auto()


_PASSWORD = (
    r"(?<![a-z])(?:pass(?:word|wd|phrase|code|wort)s?|pass|pwd?|psw|p/w|psk|mima)(?![a-z_])"
    r"|密码|密碼|口令|暗号|パスワード|비밀번호|пароль|contraseña|mot de passe"
)
_CUE = Pattern(
    rf"(?P<password>{_PASSWORD})"
    r"|(?P<pin>(?<![a-z])(?:pin|otp|cvv|cvc|(?:verification|security|access|door|unlock|2fa|mfa|sms|one-time|alarm|gate) code"
    r"|combination)(?![a-z_])|验证码|校验码|动态码|安全码|提取码|解锁码|门禁码?)"
    r"|(?P<key>(?<![a-z])(?:(?:api|app|access|secret|auth)?(?:key|secret|token)s?|bearer|pat|[as]k|cookie|licen[cs]e|secretid)"
    r"(?![a-z_])|[密秘私金][钥匙鑰]|令牌|凭[证据]|授权码|激活码|注册码|许可证|序列号)"
    r"|(?P<login>(?<![a-z])(?:log(?:ged|ging)?[ -]?(?:in|on)(?:to)?|sign(?:ed)?[ -]?in|cred(?:ential)?s?|account|user(?:name)?"
    r"|root|admin|ssh|rdp|sudo|wi-?fi|vpn|auth(?:enticat\w{1,3})?|unlock|unauthori[sz]ed|40[13])(?![a-z_])|[账帐][号户密]|登[录陆入]|用户名|鉴权|认证)"
)
_CANDIDATE = Pattern(
    rf"(?<!{CHARACTER})(?=[A-Za-z]*+(?![ \n.,]\s)[0-9!-/:-@\[-`{{-~]|[A-Za-z]{{16}}){CHARACTER}{{4,}}+"
)
_PREFIX = Pattern(r"""[("'`\[]*+(?:\*\*(?=.*\*\*))?(?:(?:[A-Za-z_]{2,20}[:=]|:|=>?|->)["'`]?(?=[^=/]))?""")
_PAIR = Pattern(r"[A-Za-z][\w.@-]{1,40}[/:](?!/)(?=[^/]{6,}$)")
_HEX = Pattern(r"(?:0x)?[0-9a-fA-F]{16,}|[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}")
_TOKEN = Pattern(r"[\w+/.~:-]{16,}={0,2}")
_UNBROKEN = Pattern(r"[A-Za-z0-9]{10}")
_COMPLEX = Pattern(
    r"(?=.*[A-Za-z])(?=.*\d)(?=.*[!@#$%^&*+~?])(?!.*(?:[=/]|@v?\d+\.|@\d\d?$|[(\[{<]))(?![a-z]*[#@!]\d+$).{8,40}"
)
_SERIAL = Pattern(r"[A-Z0-9]{4,8}(?:-[A-Z0-9]{4,8}){2,}")
_TICKET = Pattern(r"[A-Z]{2,10}-\d+|#\d+|[a-z][a-z0-9]*(?:[-_/.][a-z0-9]+)*[-_/.][a-z]+\d?|.*@v?\d+\..*")
_ID_PREFIX = Pattern(
    r"(?:sha\d+|h1|md5|req|msg|cus|sub|pi|ch|in|pm|evt|price|prod|acct|txn|cs|pk|call|toolu|chatcmpl|cmpl|run|asst|thread"
    r"|file|org|proj|user|usr|resp|batch|ftjob|dpl|prj|team|cli|ou|oc|id|job|task|trace|order|session|phc|ssh|seti|si)[-_:]"
    r"|AAAA[BCE]|Qm\w{44}$|bafy|bc1|[13][1-9A-HJ-NP-Za-km-z]{32,33}$|age1|iVBOR|/9j/|R0lGO|MI[IG]|MF[kw]|eyJ|[0-7][0-9A-Z]{25}$"
)
_PREFIXED = Pattern(r"(?:[a-z][a-z0-9]{1,11}[_-]){1,3}(?=[\w-]*[A-Z])(?=[\w-]*[a-z])[A-Za-z0-9][\w-]{27,}")
_IS = r"""(?:[\s"'`(\[*:=>-]|\b(?:is|was|are|be)\b|是|为|叫){0,12}+\Z"""
# What a value is called when it is no secret.
_OTHER_LABEL = Pattern(
    r"(?:(?<![a-z])(?:commit|sha\d*|hash|md5|digest|checksum|fingerprint|thumbprint|etag|[ug]?u?id|kid|request|trace|revision|rev"
    r"|version|build|branch|tag|ticket|issue|pr|port|host|server|user(?:name)?|account|named?|called|model|pod|container|image"
    r"|bucket|file|line|error|nonce|base64|decode|integrity|address|ssid|in|on|at|from|since|by|for|of|see"
    r"|(?:public|pub|publishable|site|cache|primary|foreign|idempotency|partition|object|host|gpg|page|next|redis|s3)[ _-]?(?:key|token))"
    rf"|提交|哈希|校验[值和]|指纹|版本|分支|端口|用户名?|[账帐][号户]|公钥|编号|单号|地址|名称|主机|手机号?|电话){_IS}"
)
# A cue that only qualifies the next word, as in "password policy".
_QUALIFIES = Pattern(
    r"[ -]?(?:polic|length|file|field|hash|manager|reset (?:link|page|flow|email|bug)|rule|count|limit|usage|budget|type|name|ids?\b|size|format"
    r"|expir|refresh|rotation|endpoint|cache|bucket|window|cost|prompt|input|form|valid|check|bug|fix|path|algo|strength|test|page)"
    r"|的?(?:长度|文件|策略|规则|字段|数量?|上限|用量|类型|名称|格式|有效期|过期|算法|强度|错误|输入框|加密|哈希|路径|消耗)"
)
_DIRECT = Pattern(
    r"""(?:[\s"'`(\[*:=>,，（—–-]|\b(?:is|was|are|now|still|just|number|code|value|here|below|to|set|changed|reset)\b"""
    r"|'s|[就还也都]?[是为]|[改换设]置?[成为]了?|如下|码|号|值|的|用){0,16}+"
)
_LINKED = Pattern(
    r"(?:\b(?:is|was|be|to|as|it's|its|use|using|try|with|now|namely|still|remains|reads|becomes?)\b|[:=—–→]|->| - |[是为成用填]了?|输入|试试|如下)"
    r"""(?:[\s"'`(*:,，]|```\w{0,9}\n){0,12}+\Z"""
)
_BREAK = Pattern(r"[.!?]\s|[。！？；]|\n[^\n]*\w[^\n]*\n|\n\W*\w")
_NAMED_AFTER = Pattern(
    r"""["'`)*]{0,2}[ ,，]{0,2}(?:(?:is|was|as|for|<-+|—|-|\(|that's|this is|should be) ?(?:(?:the|my|our|your|a|its) )?(?:[\w-]{1,20} ){0,3}?"""
    r"|(?:这个?|就)?(?:是|作为|当作?|做)[^\s，。]{0,10}? ?(?:api )?)"
    rf"(?:(?P<password>{_PASSWORD})|(?:key|token|secret)\b|[密秘]钥|令牌)"
)
_UNIT = Pattern(
    r" ?(?:char|digit|bit|byte|time|token|iteration|round|sec|ms\b|min|hour|day|user|attempt|[位个次秒分天条年])"
)
_SLASHED = Pattern(r"(?:[\w.@-]{2} ?[/|]|(?:with|as|are|is|use|using) [\w.@-]{2,40}(?: and|,)|[\w.@-]{2} :) [\"'`]?\Z")
_SPOKEN = Pattern(
    rf"(?:{_PASSWORD}|secret)(?:(?: (?:for|to|of|on)(?: [\w.@-]{{1,30}}){{1,4}}?)? (?:is|was)(?: now| still| just)?:? "
    r"|(?: (?:has been|was|is))?(?: (?:set|changed|reset))? to (?=[\"'`])|(?P<han>[就还也都]?(?:[是为:=]|[改换设]置?[成为]了?):? ?| ))"
)
_CLAUSE_END = Pattern(r"[.,;!)]?[ ]{0,9}$|[.,;] | and |[，。；、！）]| \(")
_PHRASE = Pattern(r"[a-z]{3,12}(?: [a-z]{3,12}){3,11}")
_GROUPED = Pattern(
    r"(?:app(?:lication)?[ -](?:specific )?password|应用专用密码)[^\n]{0,30}?\b((?:[a-z]{4} ){3}[a-z]{4})\b"
)


def find(view: View) -> Iterator[Span]:
    has_cue = bool(_CUE.re.search(view.low))
    for match in _CANDIDATE.re.finditer(view.text):
        word = match[0]
        if len(word) < (4 if has_cue else 8) or HIDDEN in word or "://" in word:
            continue
        prefix = _PREFIX.re.match(word[:REACH])
        assert prefix
        start = match.start() + prefix.end()
        value = word[prefix.end() :]
        if len(value) <= 4 * REACH:
            value = trim(value.removesuffix("**") if "**" in prefix[0] else value)
        if (
            has_cue
            and (pair := _PAIR.re.match(value[:REACH]))
            and _follows_login(view, start, pair[0], value[pair.end() :])
        ):
            yield start + pair.end(), start + len(value), "password"
        elif (shape := _shape(value[:REACH])) and (label := _label(view, start, value, shape)):
            yield start, start + len(value), label
    if has_cue:
        yield from _spoken(view)


def _shape(value: str) -> Shape | None:
    if value.isdigit():
        return Shape.DIGITS if len(value) >= 4 else None
    if _HEX.re.fullmatch(value) or _SERIAL.re.fullmatch(value) and looks_random(value):
        return Shape.HEX
    if not is_strong(value) or is_stand_in(value):
        return None
    if _TOKEN.re.fullmatch(value) and _UNBROKEN.re.search(value) and looks_random(value):
        return Shape.HEX if value.islower() or value.isupper() else Shape.RANDOM
    if is_code(value) or _TICKET.re.fullmatch(value):
        return None
    return Shape.COMPLEX if _COMPLEX.re.fullmatch(value) else Shape.MIXED


def _follows_login(view: View, start: int, user: str, password: str) -> bool:
    """`admin/hunter2` or `admin:hunter2`, after a word about logging in."""
    cues = list(_CUE.re.finditer(view.low, max(0, start - 50), start))
    announced = bool(cues) and cues[-1].lastgroup in ("login", "password") and len(user) < 32
    shape = _shape(password[:REACH])
    if user[:-1].lower() in ("root", "admin", "administrator"):
        return shape in (Shape.COMPLEX, Shape.MIXED) or announced and shape is not None
    return (
        announced
        and shape in (Shape.COMPLEX, Shape.MIXED, Shape.RANDOM)
        and not looks_random(user)
        and not _ID_PREFIX.re.match(user)
    )


def _label(view: View, start: int, value: str, shape: Shape) -> str | None:
    low, end = view.low, start + len(value)
    cues = list(_CUE.re.finditer(low, max(0, start - 120), start))
    near = low[max(0, start - 40) : start]
    is_id = shape in (Shape.RANDOM, Shape.HEX) and _ID_PREFIX.re.match(value)
    if after := shape is not Shape.DIGITS and not is_id and _NAMED_AFTER.re.match(low, end, end + 80):
        if not _OTHER_LABEL.re.search(near) and not _QUALIFIES.re.match(low, after.end()):
            if after["password"]:
                return "password"
            if shape is not Shape.MIXED and not _OTHER_LABEL.re.search(after[0]):
                return "secret"
    if _OTHER_LABEL.re.search(near) and not (shape is Shape.COMPLEX and cues and cues[-1].lastgroup == "password"):
        # In "the password for the server is ...", the nearer noun only says whose it is.
        if not any(
            cue.lastgroup != "login" and low.startswith((" for ", " of ", " on ", " to "), cue.end())
            for cue in cues[-2:]
        ) or not _LINKED.re.search(near):
            return None
    if shape is Shape.DIGITS and _UNIT.re.match(low, end):
        return None
    for cue in reversed(cues[-3:]):
        gap = low[cue.end() : start]
        if HIDDEN not in gap and _announces(cue.lastgroup or "", gap, value, shape, bool(is_id)):
            return {"key": "secret", "pin": "pin"}.get(cue.lastgroup or "", "password")
    if shape is Shape.RANDOM and not is_id and len(value) <= 200:
        if _PREFIXED.re.fullmatch(value) or _is_alone(view, start, end):
            return "token"
        if len(value) >= 20 and "/" not in value and (cues or _CUE.re.search(low, end, end + 60)):
            return "token"
    return "password" if shape is Shape.COMPLEX and not value.islower() and _is_alone(view, start, end) else None


def _is_alone(view: View, start: int, end: int) -> bool:
    """The whole message, as when a person answers "what is the key?"."""
    return len(view.text) < REACH and not (view.text[:start] + view.text[end:]).strip(" \n`\"'")


def _announces(cue: str, gap: str, value: str, shape: Shape, is_id: bool) -> bool:
    direct = bool(_DIRECT.re.fullmatch(gap))
    if not direct and (is_id or _QUALIFIES.re.match(gap)):
        return False
    linked = direct or bool(_LINKED.re.search(gap)) and not _BREAK.re.search(gap.rstrip(" \n`\"'"))
    if cue == "pin":
        return (
            linked and len(gap) < 40 and (shape is Shape.DIGITS and len(value) <= 8 or direct and shape is Shape.MIXED)
        )
    if cue == "key":
        return (
            linked
            and (
                shape in (Shape.RANDOM, Shape.HEX, Shape.COMPLEX)
                or direct
                and shape is Shape.MIXED
                and len(value) >= 12
                and looks_random(value)
            )
            and not (is_id and value.startswith(("AAAA", "pk_", "MI", "ssh", "age1", "sha")))
        )
    if _SLASHED.re.search(gap):
        return shape is not Shape.HEX and (shape is not Shape.DIGITS or len(value) >= 6)
    if cue == "login":
        return shape is Shape.COMPLEX and len(gap) < 60
    if shape is Shape.DIGITS:
        return direct and len(value) >= (4 if gap.strip() else 6) or linked and len(value) >= 6 and len(gap) < 40
    return linked or shape is Shape.COMPLEX


def _spoken(view: View) -> Iterator[Span]:
    """Passwords made of letters alone, which need a sentence that says so outright."""
    text = view.text
    for match in _SPOKEN.re.finditer(view.low):
        if match["han"] and match[0].isascii() or not (value := read(text, match.end())):
            continue
        phrase = _PHRASE.re.match(text, value.start)
        if value.quote:
            if is_secret(value.text, Kind.PASSWORD, Place.LITERAL):
                yield value.start, value.end, "password"
        elif phrase and is_passphrase(phrase[0]) and _CLAUSE_END.re.match(text, phrase.end()):
            yield phrase.start(), phrase.end(), "password"
        elif len(value.text) >= 6 and _CLAUSE_END.re.match(text, value.end) and not match[0].startswith("secret"):
            compound = value.text.count("-") == 1 and not any(map(str.isdigit, value.text))
            if not compound and not is_ordinary(value.text) and is_secret(value.text, Kind.PASSWORD, Place.FIELD):
                yield value.start, value.end, "password"
    if view.has(("app", "应用")):
        for match in _GROUPED.re.finditer(view.low):
            if is_passphrase(match[1]):
                yield match.start(1), match.end(1), "password"
