"""The verb `guard`."""

import os

from git_alltoone.cli.call import Call, field_options, verb
from git_alltoone.cli.terminal import present, show, show_json
from git_alltoone.cli.usage import WrongUsage
from git_alltoone.guards import commands
from git_alltoone.locale import _
from git_alltoone.model.items import DECISION


@verb(
    f"guard REF {field_options(DECISION, commands.KEYS)} [--off] [--yes]",
    "Say where a decision applies, and stop code that breaks it. --off removes the guard, and needs a yes",
)
def guard(call: Call) -> None:
    ref, given, yes = call.value("REF"), call.fields(DECISION), call.flag("--yes")
    if not call.flag("--off"):
        present(commands.set_guard(call.project(), ref, given, os.getcwd(), yes))
    elif given:
        raise WrongUsage(
            _("{chosen} and {name} don't go together", chosen="--off", name=f"--{next(iter(given))}")
        )
    else:
        present(commands.remove_guard(call.project(), ref, yes))


@verb("guard list [--json]", "List the decisions that have a guard, or that say where they apply")
def guard_list(call: Call) -> None:
    guards = commands.listed(call.project())
    if call.flag("--json"):
        show_json({"guards": list(map(commands.guard_json, guards))})
    else:
        show(
            "\n".join(line for one in guards for line in commands.lines_of(one))
            or _("No decision has a guard")
        )


@verb(
    "guard allow REF PATH... --why TEXT",
    "Let the next commit change these files or folders in spite of a guard",
)
def guard_allow(call: Call) -> None:
    present(
        commands.allow(
            call.project(), call.value("REF"), call.values("PATH"), call.text("--why"), os.getcwd()
        )
    )
