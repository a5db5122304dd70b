"""What memory says of a file."""

import os

from git_alltoone.briefing import about as app
from git_alltoone.cli.call import Call, verb
from git_alltoone.cli.terminal import show, show_json


@verb(
    "about PATH... [--scope work|group|private] [--json]",
    "List the role, decisions, lessons, conventions and tasks that bear on a file or a folder",
)
def about(call: Call) -> None:
    found = app.about(call.project(), call.values("PATH"), os.getcwd(), call.value("--scope", "private"))
    if call.flag("--json"):
        show_json(app.as_json(found))
    elif text := app.as_text(found):
        show(text)
