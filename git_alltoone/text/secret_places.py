"""Secrets that only their place gives away: assigned to a name, passed to a program, or told in a sentence.

A text is judged alike as it was typed and as Markdown or JSON holds it, so no value runs into an escape.
"""

import re
from collections.abc import Iterator
from itertools import chain, islice

from git_alltoone.locale import N_
from git_alltoone.text.password_or_placeholder import ANY, NO_WORD, RANDOM, is_password, is_token

ASSIGNED_PASSWORD, ASSIGNED_TOKEN, PASSED = (
    N_("password or passphrase"),
    N_("token or key"),
    N_("password in a command"),
)

Place = tuple[str, int, int]  # What it is, and where its value starts and ends.

_NAME = (
    r"(?i:(?:(?P<password>pass(?:words?|wd|phrase|code)?|pwd|pw|парол[ьяеию]м?|密码|密碼|口令)"
    r"|(?-i:(?<=[A-Z]_)(?:KEY|AUTH)(?==))|token|secret|credentials?|токен\w{0,2}|секрет|ключ|令牌|密钥|秘钥"
    r"|(?:api|access|secret|private|account|auth|app|master|signing|encryption|license)[-_ ]?key)"
    r"(?:[-_]?(?:key|base|prod|production|dev|staging|test|live|old|new|value|\d{1,2})){0,2})"
    r"(?:(?<=[码碼令牌钥])|(?![A-Za-zа-яё_\d]|-[a-z]))"
)
_IN_A_CHAT = r"|(?<![-A-Za-z_])(?i:(?P<code>pin|creds|пин-?код)|key)(?![A-Za-z_])"
_BLANK = r"(?:[ \t]|&#9;|\\t)"
_QUOTE = r"""\\{0,3}["'`]|[“”«»‘’「」]"""
_SIGN = (
    rf"(?:{_QUOTE})?\]?\**(?:: str)?"
    rf"(?P<sign>{_BLANK}{{0,16}}(?:=>|:=|=(?!=)|:(?!:)|：|>(?=[^<\s]+\\?</)))\**(?P<gap>{_BLANK}{{0,16}})"
)
# Chinese has no spaces, so a value ends at its first character. `;` and `&` may lead to the next setting.
_LETTER = r"""(?!&#\d+;|&mdash;|[;&,][A-Za-z][\w ]{0,24}=|\\?</)[!#-&(-\[\]-_a-{}~À-ÿЁА-яё]"""
_JUDGED = 128  # Characters of a value.
_VALUE = (
    rf"(?:{_QUOTE})(?P<quoted>(?:{_LETTER})(?:{_LETTER}|[ ;&,]){{0,199}}+)(?={_QUOTE})"
    rf"|(?:{_QUOTE})?(?P<bare>(?:{_LETTER}){{1,{_JUDGED}}}+…?)"
)
_ARGUMENTS = r"(?: +(?!&&|\|)\S{1,200}+){0,16}? +"
_COMMANDS = (
    (("mysql", "mariadb"), ANY, rf"(?:mysql|mariadb)[-\w]*{_ARGUMENTS}-p(?!assword)"),
    (("curl",), ANY,
     rf"curl{_ARGUMENTS}(?:-[a-zA-Z]{{0,4}}[uU] ?|--(?:proxy-)?user[ =])(?:{_QUOTE})?[^\s:]{{0,80}}:"),
    (("curl",), RANDOM, rf"curl{_ARGUMENTS}(?:-u ?|--user[ =])(?=\S{{12,200}}:(?:{_QUOTE})?\s)"),
    (("sshpass",), ANY, r"sshpass +-p ?"),
    (("redis-cli",), NO_WORD, rf"redis-cli{_ARGUMENTS}-a +"),
    ((" login", "mongo"), NO_WORD,
     rf"(?:(?:docker|podman|helm registry|az|oc) login|mongo(?:sh|dump|restore)?){_ARGUMENTS}-p ?"),
    (("sqlcmd",), NO_WORD, rf"sqlcmd{_ARGUMENTS}-P ?"),
    (("identified ",), ANY, r"(?i:identified (?:with \w+ )?by )(?=\\?['\"])"),
    (("authorization",), RANDOM, rf"(?i:authorization(?:{_QUOTE})?: ?(?:{_QUOTE})?(?:basic|token|bearer) )"),
)  # fmt: skip
_TOKEN_AS_USER = r"https?://(\w{16,200})@"
_ADDRESSES = r"(?:\w:(?=[^\s:@]{1,200}@(?:tcp|unix)\()|(?:sqlplus +|oracle:thin:)\w+/)([^\s@]{1,200})@"

_IS = r"(?i:is|was|=|:|：|[-—–]|это|теперь|будет|такой|.*[是为成])"
_TELLS = r"(?: |.{0,80}?(?: (?:is|was|это|теперь|будет|[—–]) |[是为成] ?))\S{0,40}\d"
_LEADS_TO = r"(?i:to|as|be|now|use|на)"
_OF = r"(?i:for|of|от|к|для)"
_LEADS_AWAY = r"(?i:in|at|on|by|see|from|since|commit|branch|в|из|см|коммит\w*|ветк\w+|.*(?:在|见|提交|分支))"
_TOKEN = rf"(?P<end>[.!?;](?:\s|$)|[。！？；]|&#10;|\\n)|(?P<word>[:：=—–]|[^\W\x00-\u052f]+)|{_VALUE}"
_AMBIGUOUS = ("pass", "pw", "key", "auth", "ключ", "секрет")
_PUBLIC = r"(?i)(?:\.svg\?|(?:pub|public|publishable|site|cache|idempotency|partition|gpg)[-_ ])\Z"
_MOST_WORDS = 7  # Between a password's name and its value.


def assigned(text: str, is_chat: bool) -> Iterator[Place]:
    for name in re.finditer(_NAME + _IN_A_CHAT * is_chat, text):
        lead = text[max(0, name.start() - 60) : name.start()]
        is_short = name[0].lower() in _AMBIGUOUS
        if is_short and re.search(r"(?<!\\)[^\W\d_]\Z", lead) and not name[0].istitle():
            continue  # The end of another word.
        if re.search(_PUBLIC, lead):
            continue
        is_chosen = name["password"] or (is_chat and name["code"])
        shape, is_secret = (ASSIGNED_PASSWORD, is_password) if is_chosen else (ASSIGNED_TOKEN, is_token)
        is_set = text.startswith("=", name.end())
        is_told = name["password"] and not is_short and re.compile(_TELLS).match(text, name.end())
        told = _told(text, name.end(), is_chat) if (is_chat or is_told) and not is_set else ()
        for value, need in chain(_set_to(text, name, lead), told):
            start, end = _span(value)
            is_sure = not is_short or lead.endswith("_") or is_set or text.startswith(" is ", name.end())
            if is_secret(text[start:end], need if is_sure and (is_chosen or not is_short) else RANDOM):
                yield shape, start, _whole(text, start, end)
                break


def passed(text: str, lowered: str) -> Iterator[Place]:
    for cues, need, command in _COMMANDS:
        for found in re.finditer(command, text) if any(cue in lowered for cue in cues) else ():
            if value := re.compile(_VALUE).match(text, found.end()):
                start, end = _span(value)
                if is_password(text[start:end], need):
                    yield ASSIGNED_TOKEN if need == RANDOM else PASSED, start, _whole(text, start, end)
    for found in re.finditer(_TOKEN_AS_USER, text) if "@" in text and "://" in text else ():
        if is_token(found[1], RANDOM):
            yield ASSIGNED_TOKEN, *found.span(1)
    if any(cue in text for cue in ("@tcp(", "@unix(", "sqlplus", "oracle:")):
        addresses = re.finditer(_ADDRESSES, text)
        yield from ((ASSIGNED_PASSWORD, *found.span(1)) for found in addresses if is_password(found[1], ANY))


def _set_to(text: str, name: re.Match[str], lead: str) -> Iterator[tuple[re.Match[str], int]]:
    """What may be the name's value, and how much it would have to look like a secret."""
    is_variable = _is_variable(name, lead)
    is_option = bool(re.search(r"(?<!\w)--[-a-z]*\Z", lead))
    if sign := re.compile(_SIGN).match(text, name.end()):
        if value := re.compile(_VALUE).match(text, sign.end()):
            is_setting = is_variable or is_option or bool(re.search(r"=[^\s=]+(?:[;&,] ?| )\Z|\?\Z", lead))
            if sign["sign"] == "=" and sign["gap"] and not value["quoted"]:
                yield value, RANDOM  # It may be set to nothing, with the sentence going on.
            elif "=" in sign["sign"] and (value["quoted"] or (is_setting and sign["sign"] == "=")):
                yield value, ANY if is_variable or " " not in value[0] else RANDOM
            elif " " not in value[0]:
                yield value, NO_WORD
    elif (is_variable or is_option) and (value := re.compile(f" (?:{_VALUE})").match(text, name.end())):
        yield value, NO_WORD if " " not in value[0][1:] and (is_option or value["quoted"]) else RANDOM


def _is_variable(name: re.Match[str], lead: str) -> bool:
    return name[0].isupper() and (lead.endswith("_") or len(name[0]) > 4)


def _told(text: str, start: int, is_chat: bool) -> Iterator[tuple[re.Match[str], int]]:
    """The rest of the sentence. A false alarm only hides a word of a chat, but would refuse a write."""
    before, tokens = "", re.compile(_TOKEN).finditer(text, start, start + 600)
    for token in islice(tokens, _MOST_WORDS + 1):
        if token["end"] or (not is_chat and re.search(r'[\n"|]', text[start : token.start()])):
            return
        is_said = bool(re.fullmatch(_IS, before))
        if token["word"] or re.fullmatch(_LEADS_AWAY, before) or (" " in token[0] and not is_said):
            pass
        elif not is_chat:
            if (not before or (is_said and before not in ":：=-")) and " " not in token[0]:
                yield token, RANDOM
        elif is_said and (token["quoted"] or _is_all_of_clause(text, start, token)):
            yield token, ANY
        else:
            is_led = is_said or not before or re.fullmatch(_LEADS_TO, before)
            is_last = not re.fullmatch(_OF, before) and _is_all_of_clause(text, start, token)
            yield token, NO_WORD if is_led or is_last else RANDOM
        if token[0][-1] in ".;" or (token[0][-1] in "!?" and token[0][:-1].isalpha()):
            return
        before = ":" if token[0].endswith(":") else token[0]


def _is_all_of_clause(text: str, start: int, token: re.Match[str]) -> bool:
    """As in "the password is swordfish." A Russian word in that place is talk."""
    between = text[start : token.start()].split()
    is_near = len(between) < 2 or bool(re.fullmatch(_OF, between[0]))
    ends = token[0][-1] in ".,;" or text[token.end() : token.end() + 1] in "\n，。；"
    return is_near and ends and token[0].isascii()


def _span(value: re.Match[str]) -> tuple[int, int]:
    """Without the punctuation of the sentence around it."""
    if value["quoted"]:
        return value.span("quoted")
    bare = value["bare"]
    if not bare.endswith(("...", "***")):
        bare = bare.rstrip(".,;:?*" + "".join(end for start, end in ("()", "[]", "{}") if start not in bare))
    return value.start("bare"), value.start("bare") + len(bare)


def _whole(text: str, start: int, end: int) -> int:
    """Where a value ends that is longer than what was judged."""
    rest = (
        re.compile(r"[-\w+/=.~%]{0,4096}", re.ASCII).match(text, end) if end - start > _JUDGED - 4 else None
    )
    return rest.end() if rest else end
