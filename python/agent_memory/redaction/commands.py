"""Passwords that a command, a statement or a call takes by position or behind a one-letter flag."""

from collections.abc import Iterator

from .names import Kind
from .values import Place, is_secret
from .view import Pattern, Span, View

# Each rule captures its value with one of these.
_WORD = r"""("[^"\n]{1,256}"|'[^'\n]{1,256}'|[^\s"'`\u2e80-\uffff]{1,256})"""
_STRING = r"""("[^"\n]{1,256}"|'[^'\n]{1,256}')"""
_AFTER_USER = r"""(?:'[^\s:%,']{0,80}[:%,]([^'\n]{1,256})'|"[^\s:%,"]{0,80}[:%,]([^"\n]{1,256})"|[^\s:%,]{0,80}[:%,]([^\s"'`\u2e80-\uffff]{1,256}))"""
# The rest of one command, continuation lines included.
_THEN = r"(?:\\ ?\n|(?!&&| \| |; )[^\n]){0,300}?\s"
_ARGUMENT = r"""(?:"[^"\n]{0,200}"|'[^'\n]{0,200}'|[\w.]{1,60})\s{0,40},\s{0,40}"""

_SURE, _UNSURE = Place.LITERAL, Place.LOOSE
# (gates, how surely the position holds a password, pattern)
_TABLE = (
    ("mysql mariadb 7z rar", _SURE, rf"\b(?:mysql\w*|mariadb[\w-]*|7z[az]?|(?:un)?rar)(?:\.exe)?\b{_THEN}-h?p{_WORD}"),
    ("sshpass", _SURE, rf"\bsshpass -p ?{_WORD}"),
    (
        "login mongo twine",
        _SURE,
        rf"(?:\b(?:docker|podman|az|oc|cf|registry|skopeo|oras|crane|nerdctl) login|(?<![\w/:-])mongo(?:sh|dump|restore|export|import)?(?= -| mongodb| \S*[:/]\d)|\btwine)(?= ){_THEN}-p[ =]{_WORD}",
    ),
    ("-p", _UNSURE, rf"(?<!\S)-[uUl] ?[\w.@\\-]{{1,60}} (?:-\w \S{{1,60}} ){{0,3}}-[pP] {_WORD}"),
    (
        "zip sqlcmd bcp ipmitool mosquitto isql",
        _SURE,
        rf"\b(?:(?:un)?zip|sqlcmd|bcp|ipmitool|mosquitto_[ps]ub|isql)\b{_THEN}-r?P ?{_WORD}",
    ),
    ("-cli redis-benchmark", _SURE, rf"\b(?:redis|valkey|keydb)-(?:cli|benchmark)\b{_THEN}-a {_WORD}"),
    ("ldap security", _SURE, rf"\b(?:ldap[a-z]{{3,8}}|security add-\w+-password)(?= ){_THEN}-w ?{_WORD}"),
    ("ssh-keygen", _SURE, rf"\bssh-keygen\b{_THEN}-[NP] {_WORD}"),
    ("openssl", _SURE, rf"\bopenssl\b{_THEN}-[kK] {_WORD}"),
    ("pass:", _SURE, rf"-pass(?:in|out|word)? pass:{_WORD}"),
    (
        "curl smb rpcclient lftp http",
        _SURE,
        rf"\b(?:curl|smb\w+|rpcclient|lftp|https?(?= ))\b{_THEN}(?:-[a-zA-Z]{{0,3}}u|-U|-a|--(?:proxy-)?user|--auth)[ =]?(?!-){_AFTER_USER}",
    ),
    (
        "htpasswd _passwd",
        _SURE,
        rf"\b(?:ht|mosquitto_)passwd (?:-\w+ ){{0,3}}-\w*b\w* (?:-\w+ ){{0,3}}(?:\S{{1,200}} )?[\w.@-]{{1,60}} {_WORD}",
    ),
    (
        "add_user change_password wpa_passphrase",
        _SURE,
        rf"""\b(?:ctl add_user|rabbitmqctl \w+|wpa_passphrase) (?:"[^"\n]{{1,60}}"|\S{{1,60}}) {_WORD}""",
    ),
    ("net", _UNSURE, rf"(?:\bnet user \S{{1,60}}|/user:\S{{1,60}}) (?!/){_WORD}"),
    ("/p", _UNSURE, rf"(?<!\S)/(?:p|pass|password|rp):{_WORD}"),
    ("mysqladmin", _SURE, rf"\bmysqladmin\b{_THEN}password {_WORD}"),
    ("chpasswd", _SURE, rf"\b(?:echo|printf) {_AFTER_USER} ?\| ?(?:sudo )?chpasswd"),
    (
        "stdin sudo --with-token kinit",
        _SURE,
        rf"\b(?:echo|printf)(?: -[ne])? {_WORD} ?\|[^\n|]{{0,120}}?(?:sudo -S|-stdin|--with-token|kinit)",
    ),
    (
        "sqlplus expdp impdp rman conn",
        _UNSURE,
        r"\b(?:sqlplus|expdp|impdp|rman target|conn(?:ect)?)(?: -\w+)? \w{1,40}/([^\s@/]{1,60})",
    ),
    ("securestring", _SURE, rf"(?i)\bConvertTo-SecureString (?:-\w+ ){{0,3}}{_STRING}"),
    ("secret", _SURE, rf"\bsecrets? (?:set|create|put)\b{_THEN}(?:-b|--body|--value)[ =]{_WORD}"),
    ("auth", _UNSURE, rf"(?:^|> )(?:AUTH|auth) (?:[a-z]{{1,20}} )?{_WORD}[ ]?$"),
    ("identified", _SURE, rf"(?i)\bidentified (?:with \w{{1,40}} )?(?:by|as) (?:password )?{_STRING}"),
    ("identified", _UNSURE, r"(?i)\bidentified by ([\w#$!@%^&*]{6,60})"),
    (
        "password",
        _SURE,
        rf"(?i)\b(?:(?:user|role|login|with|encrypted)\b[^\n;]{{0,60}}? password |set password for \S{{1,80}} ?= ?(?:password\()?)(?=')({_STRING[1:-1]})",
    ),
    (
        "machine",
        _SURE,
        rf"\b(?:machine \S{{1,200}}|default)\s{{1,40}}(?:login \S{{1,100}}\s{{1,40}})?password[ \t]{{1,40}}{_WORD}",
    ),
    (
        "secret password",
        _UNSURE,
        rf"\b(?:enable|username \S{{1,40}}(?: privilege \d+)?) (?:secret|password) (?:\d )?{_WORD}",
    ),
    ("community", _UNSURE, rf"\b(?:snmp-server community|r[ow]community) {_WORD}"),
    (
        "auth login credential connect",
        _UNSURE,
        rf"(?i)(?:auth|authenticat(?:e|ion)|login|credentials?|connect(?:ion)?)(?: ?[=:] ?[(\[]|\()\s{{0,40}}(?:{_ARGUMENT}){{1,2}}{_STRING}",
    ),
    ("pass pwd", _UNSURE, rf"""(?i)(?:pass(?:word)?|pwd)["'\])]{{0,4}}(?:, ?|\.(?:send_?keys|type|fill)\(){_STRING}"""),
    ("hash crypt", _UNSURE, rf"(?:bcrypt\.\w{{1,20}}|password_hash|hash_?[pP]assword|\bcrypt)\(b?{_STRING}"),
)
_RULES = [(tuple(gates.split()), place, Pattern(source)) for gates, place, source in _TABLE]


def find(view: View) -> Iterator[Span]:
    for gates, place, pattern in _RULES:
        if not view.has(gates):
            continue
        for match in pattern.re.finditer(view.text):
            start, end = match.span(match.lastindex or 0)
            if view.text[start] in "\"'":
                start, end = start + 1, end - 1
            if is_secret(view.text[start:end], Kind.PASSWORD, place):
                yield start, end, "password"
