"""Every setting, with its default and the values it takes."""

from collections.abc import Mapping

from git_alltoone.locale import _
from git_alltoone.locale.terms import one_of
from git_alltoone.model.quick_typing import Any, NamedTuple

LANGUAGES = ("en", "ru", "zh")
WORKFLOW = "workflow"
CLAIMS_AT, LOCAL, REMOTE = "claims", "local", "remote"
DIRECT, PULL_REQUESTS = "direct", "pull-requests"

# The value in force for every name in SETTINGS.
Settings = Mapping[str, Any]


class Setting(NamedTuple):
    default: bool | int | str
    summary: str
    choices: tuple[str, ...] = ()
    local: bool = False  # Kept in this clone only, so that a cloned repository can't set it.
    span: tuple[int, int] = (1, 1_000_000)  # Of a number.

    def accepts(self, value: object) -> bool:
        if type(value) is not type(self.default):
            return False
        if type(value) is int:
            return self.span[0] <= value <= self.span[1]
        return not self.choices or value in self.choices

    @property
    def expected(self) -> str:
        number = _("a whole number from {least} to {most}", least=self.span[0], most=self.span[1])
        kinds = {bool: _("true or false"), int: number, str: _("text")}
        return one_of(self.choices) or kinds[type(self.default)]


SETTINGS = {
    "lang": Setting("auto", "Language of the briefing; auto follows handoff.md", ("auto", *LANGUAGES)),
    WORKFLOW: Setting(
        DIRECT, "Whether a write edits the shared files or adds a change file", (DIRECT, PULL_REQUESTS)
    ),
    "autocommit": Setting(False, "Commit memory after every write"),
    "commit_prefix": Setting(
        "", "Goes before the subject of our commits, for a hook that wants chore: or the like"
    ),
    "autoinstall": Setting(True, "Let every verb install missing hooks and the driver", local=True),
    "stale_days": Setting(30, "Days without a change after which optimize asks about a task or question"),
    CLAIMS_AT: Setting(
        LOCAL, "Whether a claim on a task holds in this clone, or in all through the remote", (LOCAL, REMOTE)
    ),
    "claim_minutes": Setting(240, "Minutes without activity after which a claim on a task lapses"),
    "half_life_days": Setting(30, "Days in which a note that nobody recalls loses half its freshness"),
    "db": Setting("", "The file of recall's index; empty keeps it in the git directory", local=True),
    "session_start": Setting("briefing", "What a new chat is given by the hook", ("briefing", "opening")),
    "auto_snapshot": Setting(True, "Let the hook commit memory before the host compacts a chat"),
    "context_window": Setting(
        0,
        "Tokens in the model's window, where the host doesn't say; 0 is unknown",
        local=True,
        span=(0, 10**8),
    ),
    "speak_up": Setting(True, "Let a prompt or a started task bring what memory and history hold on it"),
    "auto_ingest": Setting(False, "Let the hooks take your chats into the private log", local=True),
    "previous_chat": Setting(True, "Let the briefing quote the end of a chat that did not pack", local=True),
    "limits.handoff_bytes": Setting(5120, "Size of handoff.md"),
    "limits.handoff_lines": Setting(60, "Lines in handoff.md"),
    "limits.state_bytes": Setting(1536, "Size of state.json"),
    "limits.decisions_bytes": Setting(2048, "Size of decisions-active.md"),
    "limits.questions_bytes": Setting(512, "Size of open-questions.md"),
    "limits.goal_characters": Setting(300, "Length of the goal"),
    "limits.files": Setting(20, "Key files in the hot files"),
    "limits.tasks": Setting(15, "Tasks in the hot files"),
    "limits.log_entries": Setting(10, "Entries in the resume log"),
    "limits.decisions": Setting(5, "Active decisions"),
}

DEFAULTS: Settings = {name: setting.default for name, setting in SETTINGS.items()}
