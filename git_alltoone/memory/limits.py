"""The hot files' budgets."""

import re
from collections.abc import Mapping

from git_alltoone.formats.decoding import measure
from git_alltoone.locale import N_
from git_alltoone.memory.memory import Memory
from git_alltoone.model import names
from git_alltoone.model.items import DECISION, FILE, TASK, of_kind
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.model.settings import Settings


class Gauge(NamedTuple):
    name: str  # Of the limit, after "limits." in the settings.
    path: str
    unit: str
    used: int
    limit: int

    @property
    def is_over(self) -> bool:
        return self.used > self.limit


def gauges(memory: Memory, texts: Mapping[str, str], settings: Settings) -> list[Gauge]:
    handoff_bytes, handoff_lines = measure(_unpadded(texts[names.HANDOFF]))
    used = (
        ("handoff_bytes", names.HANDOFF, N_("bytes"), handoff_bytes),
        ("handoff_lines", names.HANDOFF, N_("lines"), handoff_lines),
        ("state_bytes", names.STATE, N_("bytes"), measure(texts[names.STATE])[0]),
        ("decisions_bytes", names.DECISIONS, N_("bytes"), measure(texts[names.DECISIONS])[0]),
        ("questions_bytes", names.QUESTIONS, N_("bytes"), measure(texts[names.QUESTIONS])[0]),
        ("goal_characters", names.STATE, N_("characters in the goal"), len(memory.goal)),
        ("files", names.STATE, N_("key files"), len(of_kind(memory.hot, FILE))),
        ("tasks", names.STATE, N_("tasks"), len(of_kind(memory.hot, TASK))),
        ("log_entries", names.STATE, N_("log entries"), len(memory.log)),
        ("decisions", names.DECISIONS, N_("active decisions"), len(of_kind(memory.hot, DECISION))),
    )
    return [Gauge(*row, settings[f"limits.{row[0]}"]) for row in used]


def _unpadded(handoff: str) -> str:
    """Without what a Markdown formatter adds to every handoff, which would take the room of its items."""
    if "|---|---|" in handoff and "   " not in handoff:
        return handoff
    handoff = re.sub(r"(?m)^(#.*\n)\r?\n(?=[^#\r\n])", r"\1", handoff)
    return re.sub(r"(?<! )  ++(?=\|)|(?<=[^-]---)-++(?= ?\|)", "", handoff)
