"""The opening of a chat: who this is, where we stopped and what to ask, in a few words."""

import re
from collections.abc import Sequence

from git_alltoone.formats.json_text import Json
from git_alltoone.locale import N_, _
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.text.escaping import printable
from git_alltoone.text.secrets import mask

CHARACTERS = 250
REF = "opening"  # Marks the notes that `pack` leaves.
_MOODS = {-2: N_("mood: bad"), -1: N_("mood: uneasy"), 1: N_("mood: good"), 2: N_("mood: great")}


class Handover(NamedTuple):
    topic: str = ""
    progress: str = ""
    ask: str = ""


def as_text(handover: Handover) -> str:
    """`topic: A | progress: B | ask: C`. A bar inside a part is doubled."""
    parts = handover._asdict().items()
    return " | ".join(f"{name}: {part.replace('|', '||')}" for name, part in parts if part)


def from_text(text: str) -> Handover:
    parts = (re.match(r"(?s)(?:(topic|progress|ask): )?(.*)", part) for part in text.split(" | "))
    return Handover(**{part[1] or "progress": part[2].replace("||", "|") for part in parts if part})


def thread_after(sessions: Sequence[Json], by_time: bool = False) -> str:
    """A handover names the last session that it knows of: by its version, or by its time.

    Sessions that wait in change files share one version, so there only the time tells them apart.
    """
    if by_time:
        return "@" + max((str(entry.get("at", "")) for entry in sessions), default="")
    return f"v{max((entry['v'] for entry in sessions if type(entry.get('v')) is int), default=0)}"


def is_overtaken(thread: str, sessions: Sequence[Json]) -> bool:
    """Whether a session has logged a note since the handover with this thread."""
    noted = [entry for entry in sessions if entry.get("note")]
    if thread.startswith("@"):
        return any(str(entry.get("at", "")) > thread[1:] for entry in noted)
    match = re.fullmatch(r"v([0-9]{1,18})", thread)
    return any(match and type(entry.get("v")) is int and entry["v"] > int(match[1]) for entry in noted)


def render(who: Sequence[str], handover: Handover, mood: int) -> str:
    """Long parts are cut to equal lengths, so that none pushes another out."""
    parts = [" ".join(printable(mask(part)).split()) for part in (*handover, " — ".join(filter(None, who)))]
    parts[:2], parts[3] = (part.rstrip(".。") for part in parts[:2]), parts[3].rstrip(".。")
    felt = f" ({_(_MOODS[mood])})" if mood else ""

    def at_most(length: int) -> str:
        topic, progress, ask, name = (p if len(p) <= length else f"{p[: length - 1]}…" for p in parts)
        stopped = " — ".join(filter(None, (topic, progress))) + felt
        return _("This is {who}. We stopped at: {stopped}. Ask: {ask}", who=name, stopped=stopped, ask=ask)

    # One character is left for the line's end.
    return next(text for text in map(at_most, range(CHARACTERS, 0, -1)) if len(text) < CHARACTERS)
