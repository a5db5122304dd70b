"""What an agent may do without asking: read memory, and write what loses nothing."""

from git_alltoone.hosts.additions import SERVER
from git_alltoone.hosts.json_additions import JsonSetting, Rules
from git_alltoone.hosts.table import Host

_READS = (
    *("resume", "recall", "about", "why", "log", "diff", "story", "stats", "check", "budget", "help"),
    *("todo list", "todo show", "question list"),
)
# What these close or reword keeps its text in the archive.
_WRITES = (
    *(
        f"todo {action}"
        for action in ("add", "done", "edit", "drop", "reopen", "start", "stop", "note", "move")
    ),
    *(f"question {action}" for action in ("add", "pause", "resolve")),
    *("decide", "file add", "lesson", "remember", "pin", "unpin", "confirm", "pack", "pause", "unpause"),
)
_TOOLS = ("resume", "recall", "remember", "todo", "decide", "question", "pack")

ALLOWED_PATTERNS = tuple(f"git alltoone {verb} *" for verb in (*_READS, *_WRITES))
ASKED_PATTERN = "git alltoone *--yes*"  # A rule to ask outranks those that allow.


def permissions(host: Host) -> list[JsonSetting]:
    """For the file that has the host's hooks.

    Gemini gets none: one command in its `tools.allowed` makes it refuse all others.
    """
    if host.name not in ("claude", "qwen"):
        return []
    commands = (f"Bash({pattern})" for pattern in ALLOWED_PATTERNS)
    return [
        Rules(("permissions", "allow"), (*commands, *(f"mcp__{SERVER}__{tool}" for tool in _TOOLS))),
        Rules(("permissions", "ask"), (f"Bash({ASKED_PATTERN})",)),
    ]
