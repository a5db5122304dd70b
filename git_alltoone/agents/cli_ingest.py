"""The user's own messages, for recall."""

from git_alltoone.agents import ingest as app
from git_alltoone.cli.call import Call, verb
from git_alltoone.cli.terminal import show, tell_all


@verb(
    "ingest [--days N]",
    "Take your messages of the last two days from Claude Code, Codex and DSH into the private local log",
)
def ingest(call: Call) -> None:
    days = call.number("--days", app.DAYS, least=1, most=36500)
    done = app.ingest(call.project(), days)
    tell_all(done.notices)
    show(f"New messages in the private log: {done.messages}. Chats found for this project: {done.chats}")
