"""Secrets, known by their shape or by their place: found, named and masked, never shown."""

import re

from git_alltoone.locale import N_, _
from git_alltoone.model.errors import Refusal
from git_alltoone.model.quick_typing import NamedTuple

MASK = "[secret]"
HOW_TO_ALLOW = N_("if it is only an example, write (not a secret) right after it")

_KEY, _PASSWORD = N_("private key"), N_("password in a URL")

# In JSON the character before a word may be spelt as an escape that ends in a letter or a digit.
_WORD_START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=\\u[0-9A-Fa-f]{4}))"

# A shape's pattern is compiled only if the text holds one of its cues.
_SHAPES = (
    (_KEY, ("PRIVATE KEY",),
     r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,8}-----"
     r"(?:(?:[^-]++|-(?!----))*+-----END [A-Z ]{11,40}-----"
     r"|(?:(?:Proc-Type|DEK-Info|Version|Comment): [\w ,.-]*+|[\s\w+/=\\]|&#1[03];)*+)"),
    (N_('AWS access key'), ("AKIA", "ASIA"), r"A[KS]IA[A-Z0-9]{16}(?![A-Za-z0-9])"),
    (N_('AWS secret key'), ("_access_key", "_ACCESS_KEY"), r"(?i:secret_access_key)\W{1,6}[A-Za-z0-9/+]{40}"),
    (N_('GitHub token'), ("ghp_", "gho_", "ghu_", "ghs_", "ghr_"), r"gh[pousr]_[A-Za-z0-9]{30,}"),
    (N_('GitHub token'), ("github_pat_",), r"github_pat_[A-Za-z0-9_]{30,}"),
    (N_('GitLab token'), ("glpat-",), r"glpat-[A-Za-z0-9_-]{20,}"),
    (N_('API key'), ("sk-",), r"sk-(?:(?:ant|proj|svcacct|admin|or-v1)-[\w-]{20,}|[A-Za-z0-9]{24,})"),
    (N_('Stripe key'), ("k_live_", "k_test_"), r"[sr]k_(?:live|test)_[A-Za-z0-9]{16,}"),
    (N_('Slack token'), ("xox",), r"xox[abeprs]-\d[A-Za-z0-9-]{10,}"),
    (N_('Slack webhook'), ("hooks.slack.com",), r"hooks\.slack\.com/services/T\w+/B\w+/\w{16,}"),
    (N_('Google API key'), ("AIza",), r"AIza[\w-]{35,}"),
    (N_('npm token'), ("npm_",), r"npm_[A-Za-z0-9]{36,}"),
    (N_('PyPI token'), ("pypi-AgE",), r"pypi-AgE[\w-]{40,}"),
    (N_('Hugging Face token'), ("hf_",), r"hf_[A-Za-z0-9]{30,}"),
    (N_('SendGrid key'), ("SG.",), r"SG\.[\w-]{20,60}\.[\w-]{40,}"),
    (N_('Telegram bot token'), (":AA",), r"(?:bot)?\d{8,10}:AA[\w-]{30,}"),
    (N_('JSON web token'), ("eyJ",), r"(?<![_-])eyJ[\w-]{8,}+\.eyJ[\w-]{8,}+\.[\w-]{16,}"),
    (_PASSWORD, ("://",),
     r"(?<=://)([^\s:/@?#,]{0,100}):"
     r"(?!\d{2,5}(?:[?#&,;|)\]>`'\"\\]|[^\x00-\x7f]))"  # A port, and the address ends.
     r"(?!\\?[$<{*%\[]|(?i:\1|x+|example|change_?me|redacted"
     r"|(?:(?:your|my|db)[_-]?)?(?:pass(?:word|wd)?|secret|token)(?:[_-]here)?)@)"
     r"[^\s:/]{6,200}(?=@\w)"),
    (N_('bearer token'), ("Bearer ",), r"(?<=Bearer )(?=[\w.~+/-]{0,99}\d)[\w.~+/-]{32,}=*"),
)  # fmt: skip

# In lower case. Without one of these, no value is in a secret's place.
_NAMES = (
    "passw", "passp", "passc", "_pass", "pass=", "pass:", "pw",
    "token", "secret", "credential", "_auth=", "_key", "-key",
    "api key", "access key", "license key",
    "apikey", "accesskey", "accountkey", "privatekey", "authkey", "appkey", "masterkey",
    "encryptionkey", "signingkey", "licensekey",
    "парол", "токен", "секрет", "ключ ", "ключ:", "ключ=",
    "密码", "密碼", "口令", "令牌", "密钥", "秘钥",
)  # fmt: skip
_COMMANDS = (
    " -p",
    "redis-cli",
    "curl",
    "identified ",
    "authorization",
    "@tcp(",
    "@unix(",
    "sqlplus",
    "oracle:",
)

# The last are parts of the samples in the manuals of JSON web tokens, GitHub, Stripe and Telegram.
_STAND_IN = (
    r"(?i:example|placeholder|redacted|your[_-]?(?:[a-z]+[_-]){0,3}(?:key|token|secret))"
    r"|eyJzdWIiOiIxMjM0NTY3ODkwIi|16C7e42F292c6912E771|4eC39HqLyjWDarjt|AAHdqTcvCH1vGWJx"
)

# The user's word for one value. As part of the text, it reaches every file and clone that the value does.
_GAP = r"(?:\s|&#1[03];|\\[nrt])"
_REST_OF_WORD = rf"(?:(?!{_GAP})[!-~»”’」]){{0,200}}?"
_ALLOWED = rf"(?i){_REST_OF_WORD}{_GAP}{{0,8}}[(（](?:not a secret|не секрет|不是密钥|不是秘密)[)）]".replace(
    " ", f"{_GAP}+"
)


class Secret(NamedTuple):
    shape: str
    value: str
    line: int

    @property
    def has_known_shape(self) -> bool:
        """If not, only its place gave it away."""
        return any(self.shape == shape for shape, *__ in _SHAPES)


def find_secrets(text: str) -> list[Secret]:
    found, line, seen = [], 1, 0
    for shape, start, end in _places(text, is_chat=False):
        line += text.count("\n", seen, start)
        seen = start
        found.append(Secret(shape, text[start:end], line))
    return found


def mask(text: str, is_chat: bool = False) -> str:
    """In a chat, which nobody can reword, a value counts that merely follows a word such as "password"."""
    parts, seen = list[str](), 0
    for __, start, end in _places(text, is_chat):
        parts += (text[seen:start], MASK)
        seen = end
    return "".join(parts) + text[seen:]


def refuse_secrets(*texts: str) -> None:
    for secret in find_secrets("\n".join(texts)):
        message = _("the text holds a secret ({secret}), so nothing was written", secret=_(secret.shape))
        fix = _(
            "say where it is kept instead, such as the name of its environment variable; {hint}",
            hint=_(HOW_TO_ALLOW),
        )
        raise Refusal(message, fix)


def _places(text: str, is_chat: bool) -> list[tuple[str, int, int]]:
    """In their order, with none inside another."""
    found = [
        (shape, *match.span())
        for shape, cues, pattern in _SHAPES
        if any(cue in text for cue in cues)
        for match in re.finditer(_WORD_START + pattern, text, re.ASCII)
        if _is_real(shape, match[0])
    ]
    shaped, lowered = list(found), text.lower()
    has_name, has_command = (any(cue in lowered for cue in cues) for cues in (_NAMES, _COMMANDS))
    has_name, has_command = has_name or is_chat, has_command or ("://" in text and "@" in text)
    if has_name or has_command:
        from git_alltoone.text.secret_places import assigned, passed  # Most texts have neither.

        placed = [*(assigned(text, is_chat) if has_name else ()), *passed(text, lowered)]
        found += (
            (shape, start, end)
            for shape, start, end in placed
            if not any(start < last and first < end for __, first, last in shaped)
            and not re.search(_STAND_IN, text[start:end])
        )
    apart: list[tuple[str, int, int]] = []
    for shape, start, end in sorted(found, key=lambda place: place[1]):
        if apart and start < apart[-1][2]:
            apart[-1] = (*apart[-1][:2], max(end, apart[-1][2]))
        elif not re.compile(_ALLOWED).match(text, end):
            apart.append((shape, start, end))
    return apart


def _is_real(shape: str, value: str) -> bool:
    from git_alltoone.text.password_or_placeholder import is_filler

    if shape == _KEY:
        lines = re.findall(r"[A-Za-z0-9+/]{40,}", value)
        return any(line.lower() != line and not is_filler(line) for line in lines)
    return shape == _PASSWORD or not (re.search(_STAND_IN, value) or is_filler(value))
