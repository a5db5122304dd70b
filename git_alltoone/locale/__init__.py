"""Messages in the user's language, from gettext catalogs: ru.po and zh.po in this folder.

A message is translated when it is made, and then filled in, so a user's text is only ever a value.
"""

import os
from collections.abc import Callable
from contextvars import ContextVar
from functools import cache

ENGLISH = "en"


class speaking:
    """Sets the language for a `with` block. A function is asked for it only when a first message is made."""

    def __init__(self, language: str | Callable[[], str]) -> None:
        self.source, self.found = language, ""

    def __enter__(self) -> None:
        self._token = _SPEAKING.set(self)

    def __exit__(self, *error: object) -> None:
        _SPEAKING.reset(self._token)


_SPEAKING = ContextVar("speaking", default=speaking(ENGLISH))  # noqa: B039


def language() -> str:
    now = _SPEAKING.get()
    if not now.found:
        now.found = ENGLISH  # For the messages that the search itself makes.
        now.found = now.source if isinstance(now.source, str) else now.source()
    return now.found


def know_language(lang: str) -> str:
    """Spares the search, for a caller that has just read the project's language. Gives it back."""
    now = _SPEAKING.get()
    now.found = now.found or (now.source if isinstance(now.source, str) else lang)
    return lang


def forget_language() -> None:
    """For a command that has just changed it."""
    _SPEAKING.get().found = ""


def _(message: str, /, **values: object) -> str:
    return pgettext("", message, **values)


def N_(message: str) -> str:
    """Only marks a text for the catalogs. It is passed to `_` where it is shown."""
    return message


def pgettext(context: str, message: str, /, **values: object) -> str:
    """For an English text that has another translation in this context."""
    if message and (lang := language()) != ENGLISH:
        message = _translation(lang, context, message, 0) or message
    return message.format(**values) if values else message


def ngettext(singular: str, plural: str, count: int, /, **values: object) -> str:
    """The number fills `{count}`."""
    found = "" if (lang := language()) == ENGLISH else _translation(lang, "", singular, _form(lang)(count))
    return (found or (singular if count == 1 else plural)).format(count=count, **values)


@cache
def _translation(lang: str, context: str, message: str, form: int) -> str:
    """Finds the one entry in the file's text. That is quicker than loading a .mo, and needs no build step."""
    import json  # A .po file quotes as JSON does.

    catalog = _catalog(lang)
    start = f"\n\nmsgctxt {json.dumps(context)}\n" if context else "\n\n"
    at = catalog.find(f"{start}msgid {json.dumps(message, ensure_ascii=False)}\n".encode(errors="replace"))
    lines = catalog[at + 2 : catalog.find(b"\n\n", at + 2)].split(b"\n") if at >= 0 else []
    forms = [line.partition(b" ")[2] for line in lines if line.startswith(b"msgstr")]
    return json.loads(forms[form]) if forms[form:] else ""


@cache
def _catalog(lang: str) -> bytes:
    """With each text on one line. `make messages` leaves no comment between the entries."""
    with open(os.path.join(os.path.dirname(__file__), f"{lang}.po"), "rb") as file:
        return file.read().replace(b"\r", b"").replace(b'"\n"', b"") + b"\n"


@cache
def _form(lang: str) -> Callable[[int], int]:
    from gettext import c2py  # Few commands count anything.

    return c2py(_catalog(lang).partition(b" plural=")[2].partition(b";")[0].decode())
