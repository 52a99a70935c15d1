"""Secrets in URLs, connection strings, HTTP headers and cookie jars."""

from collections.abc import Iterator

from .names import Kind, classify
from .values import Place, is_secret, is_stand_in, looks_random
from .view import Pattern, Span, View

_USER = r"""[^\s:/"'<>\u2e80-\uffff]"""
# The password may hold an unescaped @ or /, so it runs to the last @ that a host follows.
_USER_INFO = Pattern(
    rf"""://{_USER}{{0,100}}+:(?!\d{{1,5}}(?:[/?,]|\s|$))((?:(?!://)[^\s"\u2e80-\uffff]){{1,256}})@(?=[\w\[$<{{/])"""
)
_TOKEN_USER = Pattern(r"://([\w.~%-]{16,256}+)(?::(?:x-oauth-basic)?)?@")
_DSN = Pattern(
    r"""(?<![\w.-])[\w.-]{1,60}+(?::([^\s"']{1,100}?)@(?:tcp\(|unix\(|\()|/([^\s"'/]{4,60})@(?=//|[\w.-]{1,80}:\d{4}[/:]))"""
)
_WEBHOOK = Pattern(
    r"(?:hooks\.slack\.com/(?:services|workflows|triggers)/|discord(?:app)?\.com/api/(?:v\d+/)?webhooks/|/bot/v2/hook/"
    r"|\.office\.com/webhook\w{0,2}/|hooks\.zapier\.com/hooks/catch/|/with/key/|hc-ping\.com/|api\.day\.app/|ftqq\.com/"
    r"|\.infura\.io/(?:ws/)?v3/|\.alchemy(?:api)?\.(?:com|io)/v2/|\.quiknode\.pro/|\.make\.com/|/(?:web)?hooks?/"
    r"|/(?:reset(?:[-_]password)?|password[-_/]reset|magic(?:[-_]link)?|invite|verify|token)/)([\w@/-]{16,}+)"
)
_QUERY = Pattern(
    r"[?&;#](?:code|ticket|sig|sign|signature|x-(?:amz|goog|oss)-signature|q-signature|appid|auth_key|hmac)=([\w%+/=.~-]{16,}+)"
)
_BEARER = Pattern(r"\b(?:bearer|basic)(?: {1,9}|%20)([\w.~+/=|:-]{12,}+)")
_COOKIES = Pattern(r"""(?:cookies?["']?[ ]?[:=是]|(?<!\S)(?:-b|--cookie))[ ]{0,9}["']?(?=[\w.-]{1,80}=)""")
_COOKIE = Pattern(r"""([\w.$-]{1,80})=("[^"\s;]{0,4096}"(?=;)|[^\s;"'\u2e80-\uffff]*+)(;[ ]?)?""")
_JAR = Pattern(r"(?:TRUE|FALSE)[ \t]++/\S*+[ \t]++(?:TRUE|FALSE)[ \t]++\d++[ \t]++\S++[ \t]++(\S{8,}+)")
_ATTRIBUTES = {"path", "domain", "expires", "max-age", "samesite", "priority"}


def find(view: View) -> Iterator[Span]:
    text, low = view.text, view.low
    if "@" in text:
        if "://" in text:
            for match in _USER_INFO.re.finditer(text):
                if not is_stand_in(match[1]) and match[1] != "x-oauth-basic":
                    yield match.start(1), match.end(1), "url-password"
            yield from _random(view, _TOKEN_USER, "token")
        if view.has(("tcp(", "unix(", "@(", "@//", ":152")):
            for match in _DSN.re.finditer(text):
                if not is_stand_in(match[1] or match[2]):
                    yield *match.span(1 if match[1] else 2), "url-password"
    if "/" in text:
        if view.has(("://", ".com/")):
            yield from _random(view, _WEBHOOK, "webhook")
        if "=" in text:
            yield from _random(view, _QUERY, "signed-url")
    if view.has(("bearer", "basic")):
        yield from _random(view, _BEARER, "auth-header")
    if "cookie" in low or "curl" in low:
        yield from _cookies(view)
    if "TRUE" in text or "FALSE" in text:
        for match in _JAR.re.finditer(text):
            yield match.start(1), match.end(1), "cookie"


def _random(view: View, pattern: Pattern, label: str) -> Iterator[Span]:
    for match in pattern.re.finditer(view.low):
        value = view.text[match.start(1) : match.end(1)].rstrip(".:")
        if looks_random(value) and not is_stand_in(value[:256]):
            yield match.start(1), match.start(1) + len(value), label


def _cookies(view: View) -> Iterator[Span]:
    position = 0
    while header := _COOKIES.re.search(view.low, position):
        position = header.end()
        while cookie := _COOKIE.re.match(view.text, position):
            name, value, position = cookie[1].lower(), cookie[2], cookie.end()
            opaque = len(value) >= 12 and not is_stand_in(value[:256]) and looks_random(value)
            if name not in _ATTRIBUTES and (opaque or classify(name) and is_secret(value, Kind.KEY, Place.LITERAL)):
                yield cookie.start(2), cookie.end(2), "cookie"
            if not cookie[3]:
                break
