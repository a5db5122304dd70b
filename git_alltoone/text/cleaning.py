"""Users' text on its way into memory, and on its way into a message."""

from git_alltoone.locale import N_, _
from git_alltoone.model import bounds
from git_alltoone.model.errors import Refusal
from git_alltoone.text.escaping import printable
from git_alltoone.text.secrets import mask, refuse_secrets

LINE = 500  # Characters of one entry that an agent is shown.


def clean(text: str, what: str = N_("the text"), required: bool = True) -> str:
    """Every text on its way into memory passes here."""
    text = text.strip().removeprefix("\ufeff").replace("\r\n", "\n")
    if required and not text:
        raise Refusal(_("{what} is empty", what=_(what)), _("give it some words"))
    if len(text) > bounds.ITEM_CHARACTERS:
        message = _("{what} is longer than {limit} characters", what=_(what), limit=bounds.ITEM_CHARACTERS)
        fix = _("keep the conclusion here, and put the rest in a file listed with: git alltoone file add")
        raise Refusal(message, fix)
    if text.encode(errors="replace").decode() != text:
        message = _("{what} is not UTF-8", what=_(what))
        raise Refusal(message, _("set the terminal to UTF-8, or give UTF-8 text on stdin with -"))
    refuse_secrets(text)
    return text


def quoted(text: str, width: int = 120) -> str:
    text = printable(mask(text))
    return f'"{text}"' if len(text) <= width else f'"{text[: width - 1]}…"'


def clipped(text: str, limit: int = LINE) -> str:
    """One harmless line of at most `limit` bytes."""
    data = printable(mask(text)).strip().encode()
    return data.decode() if len(data) <= limit else data[: limit - 3].decode(errors="ignore").rstrip() + "…"
