"""Text on its way to the page, made harmless."""

import re
from contextlib import suppress
from datetime import UTC, datetime

from flask import request
from markupsafe import Markup

from git_alltoone.git.objects import in_local_zone
from git_alltoone.text.secrets import mask

# Control characters, halves of a character, and what would turn the rest of a line around.
_UNSEEN = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def shown(value: object) -> object:
    """Every value in a template passes here, and is escaped afterwards."""
    if isinstance(value, str) and not isinstance(value, Markup):
        # The page's own addresses carry its token, which would be taken for a secret.
        own = re.match(r"/[\w./-]*\?(?:[^&#]*&)*?token=\w+", value)
        start = own[0] if own and own[0].endswith(f"={request.args.get('token')}") else ""
        return start + _UNSEEN.sub("\ufffd", mask(value[len(start) :].replace("\r\n", "\n")))
    return value


def cut(text: str, width: int) -> str:
    """Masked first, since half of a secret would no longer be known for one."""
    text = mask(text)
    return text if len(text) <= width else text[: width - 1] + "…"


def moment(time: datetime | str | float, with_zone: bool = True) -> str:
    """In this machine's zone. A text that is no time with a zone stays as it is."""
    if isinstance(time, int | float):
        time = datetime.fromtimestamp(min(max(time, 0), 1e11), UTC)
    with suppress(ValueError):
        time = datetime.fromisoformat(time) if isinstance(time, str) else time
    if isinstance(time, str) or not time.tzinfo:
        return str(time)
    local = in_local_zone(time)
    return f"{local:%Y-%m-%d %H:%M}" + (f" {zone_of(local)}" if with_zone else "")


def time_of_day(at: str) -> str:
    """A note belongs to its writer's day, so it keeps the writer's clock, and names its zone."""
    with suppress(ValueError):
        if (time := datetime.fromisoformat(at)).tzinfo:
            return f"{time:%H:%M} {zone_of(time)}"
    return at[11:16]


def zone_of(time: datetime) -> str:
    offset = f"{time:%z}"
    hours, minutes = int(offset[1:3]), offset[3:5]
    return f"UTC{offset[0]}{hours}:{minutes}".removesuffix(":00").removesuffix("+0")


def prose(text: str) -> Markup:
    """A span between backticks is set as code. No other markup is understood."""
    parts = re.split(r"(?<!`)`([^`\n]+)`(?!`)", str(shown(text)))
    return Markup().join(
        Markup("<code>{}</code>").format(part) if place % 2 else part for place, part in enumerate(parts)
    )
