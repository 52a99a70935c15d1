"""English words that stand where a password could, and are none."""

from .view import Pattern


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


FUNCTION_WORDS = word_set(
    """a an the is are was were be been am not no nor and or but if of to in on at by for from with without as it its
    this that these those i me my we us our you your he she they them their must should can cannot could will would may
    do does did has have had please see ask use enter than then so too very just only also there here what which who
    when where why how any all some same into via per don't doesn't isn't can't it's i'll"""
)
_COMMON = word_set(
    """true false yes null nil none undefined empty blank unset unknown todo tbd n/a off ok okay string str int integer
    number bool boolean bytes byte char text varchar object array list dict map void never option optional value val
    input data arg args self new await async return function lambda require var let const type field secure read write
    wrong right correct incorrect invalid valid weak strong short long longer shorter stronger weaker simple complex
    easy hard good bad fine safe unsafe insecure old fresh stale gone lost hidden forgotten broken stolen taken
    given written
    known shown chosen kept sent set reset unique random different similar identical mandatory necessary temporary
    public private plain plaintext cleartext clear default standard custom auto manual prompt include omit same-origin
    bearer basic digest oauth bcrypt scrypt argon hash hmac jwt vault keychain keyring keepass bitwarden lastpass env
    environment config file below above inside outside elsewhere somewhere nowhere everywhere attached later soon now
    today tomorrow yesterday again already always still ready enough useless obvious case-sensitive numeric alphanumeric
    lowercase uppercase error failure fail success mismatch match minimum maximum min max length policy problem issue
    sample example placeholder changeme change-me change_me changeit dummy fake foo bar foobar test redacted removed
    whatever something anything nothing everything mine yours ours theirs important irrelevant absent present current
    user username email login name label form body request response result raw inherit ignore skip keep deny allow
    prefer rotate expiry expires forever lengthy obsolete overdue garbage rubbish compulsory unavailable accurate
    contraseña passwort senha"""
)
_INFLECTED = Pattern(r"[a-z-]{2,}(?:ed|ing|ly|[ai]ble|[st]ion|ive|ous|less|ful|ment|ical|ional|tial|ness)")
_TECHNICAL = Pattern(
    r"(?:hmac-?)?(?:sha|md|aes|rsa|ecdsa|ed|x|hs|rs|es|ps|utf|base|argon|pbkdf|pkcs|oauth|tls|ssl|http|ipv|wpa|chacha|sm"
    r"|u?int|float|u|i|secp|fido|iso|rfc|cve|win|python|node|java|gpt|ntlm|scram-sha|n?varchar|char|curve|p)"
    r"[-_#(v]?\d{1,5}(?:[a-z]{0,2}\d?|[-_.+/][\w.+/-]{0,20}|\))|1password|[23]fa|3des|i18n|k8s|auth0"
    r"|v?\d{1,4}(?:[.:/-]\d{1,5}){1,5}(?:[t+-][\w.:+-]*)?|\d{1,4}[+%]|\d{1,4}(?:-\d{1,3})?-?"
    r"(?:[smhdkx]|ms|[kmg]b|th|(?:char|character|digit|bit|byte|sec|second|min|minute|hour|day|week|month|word)s?)"
)


def is_ordinary(value: str) -> bool:
    """A word that describes a password ("expired", "string") or a term of the trade ("argon2id", "12-character")."""
    low = value.lower().rstrip("?!")
    return low in _COMMON or low in FUNCTION_WORDS or bool(_INFLECTED.re.fullmatch(low) or _TECHNICAL.re.fullmatch(low))


def is_passphrase(value: str) -> bool:
    """Unrelated words in a row, as opposed to a sentence."""
    words = value.lower().split()
    return (
        len(words) >= 3
        and all(word.isascii() and word.isalnum() and word not in FUNCTION_WORDS for word in words)
        and not any(word.startswith(("pass", "char", "token", "secret")) for word in words)
        and sum(map(is_ordinary, words)) * 3 <= len(words)
    )
