"""The verbs for decisions, the goal, questions, key files and pins."""

import os

from git_alltoone.cli.call import Call, field_options, verb
from git_alltoone.cli.terminal import present, show, show_json
from git_alltoone.decisions import goal_and_questions, key_files, pins
from git_alltoone.decisions.decide import decide, revoke
from git_alltoone.model.items import DECISION, QUESTION


@verb("goal TEXT [--yes]", "Set the goal. Replacing one that somebody chose needs a yes")
def goal(call: Call) -> None:
    present(goal_and_questions.set_goal(call.project(), call.text("TEXT"), call.flag("--yes")))


@verb(
    f"decide TEXT --why TEXT {field_options(DECISION)} [--pin] [--supersedes REF]... [--yes]",
    "Record a decision with its reason, what was ruled out, where it applies, and its guard",
)
def run_decide(call: Call) -> None:
    what, why, old = call.text("TEXT"), call.text("--why"), call.values("--supersedes")
    present(
        decide(
            call.project(),
            what,
            why,
            old,
            call.flag("--yes"),
            call.fields(DECISION),
            call.flag("--pin"),
            os.getcwd(),
        )
    )


@verb("revoke REF [--yes]", "End a decision. It stays in the archive")
def run_revoke(call: Call) -> None:
    present(revoke(call.project(), call.text("REF"), call.flag("--yes")))


@verb("question add TEXT [--in GLOB]...", "Record an open question, or open a paused one again")
def question_add(call: Call) -> None:
    present(goal_and_questions.add_question(call.project(), call.text("TEXT"), call.values("--in")))


@verb("question pause REF", "Put a question on hold")
def question_pause(call: Call) -> None:
    present(goal_and_questions.pause_question(call.project(), call.text("REF")))


@verb("question resolve REF [--answer TEXT]", "Close a question. The answer goes to the archive with it")
def question_resolve(call: Call) -> None:
    present(goal_and_questions.resolve_question(call.project(), call.value("REF"), call.text("--answer")))


@verb("question list [--json]", "List the open questions with their ids")
def question_list(call: Call) -> None:
    from git_alltoone.decisions.goal_and_questions import question_lines  # A write needs none of these.
    from git_alltoone.memory.as_json import item_json
    from git_alltoone.memory.details import AllDetails
    from git_alltoone.project.reading import read

    if call.flag("--json"):
        all_details = AllDetails(memory := read(call.project()).memory)
        show_json({"questions": [item_json(item, all_details.of(item)) for item in memory.live(QUESTION)]})
    elif lines := question_lines(call.project()):
        show("\n".join(lines))


@verb("file add PATH --role TEXT [--yes]", "List a key file. Rewriting its role needs a yes")
def file_add(call: Call) -> None:
    path, role = call.value("PATH"), call.text("--role")
    present(key_files.add_file(call.project(), path, role, call.flag("--yes"), os.getcwd()))


@verb("file rm PATH", "Take a key file off the list. The file itself stays")
def file_rm(call: Call) -> None:
    present(key_files.remove_file(call.project(), call.value("PATH"), os.getcwd()))


@verb("pin REF", "Keep an item or a note in every briefing")
def pin(call: Call) -> None:
    present(pins.pin(call.project(), call.text("REF")))


@verb("unpin REF", "Let the briefing cut it again")
def unpin(call: Call) -> None:
    present(pins.unpin(call.project(), call.text("REF")))


@verb(
    "confirm REF",
    "Say that an item or a note still holds, though it seems out of date or is disputed",
)
def run_confirm(call: Call) -> None:
    from git_alltoone.decisions.confirm import confirm

    present(confirm(call.project(), call.text("REF")))
