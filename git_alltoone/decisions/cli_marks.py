"""The verbs that mark an item or a note of any kind."""

from git_alltoone.cli.call import Call, verb
from git_alltoone.decisions import pins
from git_alltoone.decisions.cli import present


@verb("pin REF", "Keep an item or a note in every briefing")
def pin(call: Call) -> None:
    present(pins.pin(call.project(), call.text("REF")))


@verb("unpin REF", "Let the briefing cut it again")
def unpin(call: Call) -> None:
    present(pins.unpin(call.project(), call.text("REF")))


@verb("confirm REF", "Say that an item or a note still holds, which clears its mark of being out of date")
def confirm(call: Call) -> None:
    from git_alltoone.decisions import confirm as app

    present(app.confirm(call.project(), call.text("REF")))
