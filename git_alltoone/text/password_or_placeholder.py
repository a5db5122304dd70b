"""Whether what stands in a secret's place is one, and not a placeholder, a reference or a word of talk."""

import re
from itertools import pairwise

# How much a value must look like a secret. The less its place says, the more it must.
ANY, NO_WORD, RANDOM = range(3)

_NAME = r"[A-Za-z_]\w*"
_REFERENCE = (
    rf"\$[{{(].*|\$(?:env:)?{_NAME}(?:[-/.:$].*)?|\$\d|%[\w(].*[%s]|[#%]?[<{{\[(].*|[:@&*!][A-Za-z_]+|--?[a-z].*"
    r"|(?:~|\.\.?)/.*|/[-\w.]+/[-\w./]*|(?:[a-z][-a-z_.\d]*/)+[-a-z_.\d#]*|[a-z][a-z\d+]*://.*"
    r"|(?i:env|file|vault|arn|ssm|secrets?|keyring|keychain|ref):.*|[-\w.+]+@[-a-z\d.]+\.[a-z]{2,}"
    r"|[-\w./]+\.(?:[a-z]{1,4}|properties)(?::\d+)*|\.[a-z][-\w.]*"
    r"|[A-Za-z_][A-Za-z_.:]*\d{0,2}(?:[(\[<](?:.*[)\]>].*|[\w.]*))"  # A call, an index or a type.
    r"|(?:\w+\.[\w.]+|[A-Za-z_]+)(?:\([a-z_][\w.]*|\[\[\w+)(?:[(\[].*|\))?"
    r"|[A-Za-z_]+\d?(?:(?:\??\.|::|->)[A-Za-z_]+\d{0,2})+!?|[A-Z][A-Z\d]*(?:_[A-Z\d]+)+|[A-Za-z_]+[<>]?=\d*"
    r"|(?i:string|str|number|boolean|bool|int|bytes)[,;]\w+"  # A field's type, and the next field.
    r"|[A-Z]{2,10}-\d{1,5}|#\d+|v?\d+(?:\.\d+)+[-\w]*|\d{4}-\d\d-\d\d[\dT:Z]*"  # A ticket, a version, a day.
)
_PLACEHOLDER = (
    r"(?i:example|placeholder|redacted|change[-_]?(?:me|it|this)|replace[-_]?(?:me|this|with)|dummy|sample"
    r"|^(?:your|fake|insert|enter)[-_a-z]|^(?:from|see|ask|in|not)[-_]|"
    r"[-_]here$|xxx+$|^xxx|\*\*\*|\.\.\.|…|•|\$[{(]|\{\{|<[a-z][-\w ]*>)"
)
# Such as `new_password`, `mysecret` and `accessToken`: a variable, or a stand-in.
_NAMES_ITSELF = r"(?i:[^\d]*(?:pass(?:w|phrase|\b)|pwd|secret|token|key\b|парол|токен)[^\d!@#$%]*[12]?)"
_TERM = (
    r"(?i:sha-?\d+|argon2(?:id|i|d)?|pbkdf2|md5|base-?\d\d|utf-?\d+|aes-?\d+|[hrep]s(?:256|384|512)|rsa-?\d+"
    r"|ed25519|x\.?509|oauth-?2?|auth0|1password|[2m]fa|u?int\d+|uuid-?v?\d|pkcs#?\d+|rfc-?\d+|fido2|k8s|i18n|erc-?\d+|\b(?:min|max)\d+|[a-z]+\d+k_base"
    r"|(?<![a-z\d])(?:[bs]crypt-?\d*|v\d+|s3|ec2|e2e|\d+(?:-\d+)?[-+]?"
    r"(?:[smhdk]|ms|secs?|mins?|(?:char|character|digit|byte|bit|day|hour|minute|second|word)s?))(?![a-z\d]))"
)
_WORDS = (
    r"(?:[A-ZА-ЯЁ]*[a-zа-яё]*[-_/ ]?)"
    r"(?:[A-ZА-ЯЁ]*+[a-zа-яё]{2,}+[-_/ ]?|[A-ZА-ЯЁ]++[-_/ ]|[-_/ ])*+[A-ZА-ЯЁ]*"
)
# What is said of a password, and the defaults that every manual prints.
_COMMON = (
    r"(?i:\w+(?:ed|ing|ly|[ai]ble|ive|[io]nal|[ae]nt|ous|[oa]ry|less|ful|where)|(?:in|un)?(?:correct|valid|secure|safe"
    r"|known|set)|(?:post|my|maria|mongo|rabbit)(?:gres)?(?:q?sql|ql|db|mq)?|default|hidden|strong|random|simple"
    r"|broken|public|private|unique|static|dynamic|stolen|forgotten|shorter|longer|enough|plain-?text|clear-?text"
    r"|[bs]crypt|keychain|bitwarden|keepass|minioadmin|elastic|prompt|value|string|false|empty|blank|wrong|right"
    r"|short|there|ready|stale|reset|admin|guest|redis|vault|other|below|above|(?:case|read|write|one)-\w+)"
)


def is_password(value: str, need: int) -> bool:
    if len(value) < (5 if need == ANY else 6) or _stands_in(value):
        return False
    rest = re.sub(_TERM, "", value)
    if re.fullmatch(_WORDS, rest.rstrip("!?")):
        return need == ANY and rest == value and value.isascii() and not re.fullmatch(_COMMON, value)
    if not any(map(str.isalpha, rest)):
        return need != RANDOM and rest.isdigit()
    return need != RANDOM or _is_random(rest)


def is_token(value: str, need: int) -> bool:
    """Nobody chooses a token, so it is never a word, and "token" has other meanings."""
    if len(value) < 8 or " " in value or _stands_in(value) or is_filler(value, 0.8):
        return False
    if need == ANY and re.search(r"(?i)[b-df-hj-np-tv-xz]{6}", value) and len(value) >= 16:
        return True
    rest = re.sub(_TERM, "", value)
    return _is_random(rest) or (need == ANY and len(rest) >= 10 and bool(re.search(r"[A-Za-z]\d\d", rest)))


def is_filler(value: str, share: float = 0.5) -> bool:
    """Most of it repeats or counts, as in xxxx, 1234 and abcd, which a random value doesn't."""
    return sum(ord(after) - ord(before) in (0, 1) for before, after in pairwise(value)) > share * len(value)


def _stands_in(value: str) -> bool:
    if re.fullmatch(r"\{[^{}_.]+}|\([^()_.]+\)", value) and _is_random(value):
        return False  # Brackets may be quotes, as in ODBC.
    return len(set(value)) < 3 or bool(
        re.search(_PLACEHOLDER, value) or re.fullmatch(f"{_REFERENCE}|{_NAMES_ITSELF}", value)
    )


def _is_random(value: str) -> bool:
    """Letters and digits take turns, or the case changes more often than between words."""
    turns = len(re.findall(r"[^\W\d_](?=\d)|\d(?=[^\W\d_])", value))
    humps = len(re.findall(r"[a-z][A-Z]", value))
    return len(value) >= 8 and (
        turns >= 3 or (turns == 2 and not value.islower()) or 5 * humps > len(value) > 11
    )
