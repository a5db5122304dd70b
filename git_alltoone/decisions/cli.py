"""The verbs that change one item. Each writes every copy in the work tree, and neither stages nor commits."""

import os

from git_alltoone.cli.call import Call, verb
from git_alltoone.cli.terminal import show, show_json, tell_all
from git_alltoone.decisions import commands as items
from git_alltoone.model.items import QUESTION, Item
from git_alltoone.project.project import locate
from git_alltoone.text.cleaning import quoted
from git_alltoone.text.secrets import mask


@verb("goal TEXT [--yes]", "Set the goal. Replacing one needs a yes")
def goal(call: Call) -> None:
    present(items.set_goal(call.project(), call.text("TEXT"), call.flag("--yes")))


@verb(
    "decide TEXT --why TEXT [--rejected TEXT]... [--pin] [--supersedes REF]... [--yes]",
    "Record a decision with its reason, and what was ruled out",
)
def decide(call: Call) -> None:
    what, why, old = call.text("TEXT"), call.text("--why"), call.values("--supersedes")
    rejected = call.values("--rejected")
    present(items.decide(call.project(), what, why, old, call.flag("--yes"), rejected, call.flag("--pin")))


@verb("revoke REF [--yes]", "End a decision. It stays in the archive")
def revoke(call: Call) -> None:
    present(items.revoke(call.project(), call.text("REF"), call.flag("--yes")))


@verb("question add TEXT", "Record an open question, or open a paused one again")
def question_add(call: Call) -> None:
    present(items.add_question(call.project(), call.text("TEXT")))


@verb("question pause REF", "Put a question on hold")
def question_pause(call: Call) -> None:
    present(items.pause_question(call.project(), call.text("REF")))


@verb("question resolve REF [--answer TEXT]", "Close a question. The answer goes to the archive with it")
def question_resolve(call: Call) -> None:
    present(items.resolve_question(call.project(), call.value("REF"), call.text("--answer")))


@verb("question list [--json]", "List the open questions with their ids")
def question_list(call: Call) -> None:
    from git_alltoone.briefing.as_json import item_json
    from git_alltoone.project.reading import read
    from git_alltoone.tasks.listing import question_lines  # A write needs none of these.

    if call.flag("--json"):
        show_json({"questions": list(map(item_json, read(call.project()).memory.live(QUESTION)))})
    elif lines := question_lines(call.project()):
        show("\n".join(lines))


@verb("file add PATH --role TEXT [--yes]", "List a key file. Rewriting its role needs a yes")
def file_add(call: Call) -> None:
    path, role = call.value("PATH"), call.text("--role")
    present(items.add_file(call.project(), path, role, call.flag("--yes"), os.getcwd()))


@verb("file rm PATH", "Take a key file off the list. The file itself stays")
def file_rm(call: Call) -> None:
    present(items.remove_file(call.project(), call.value("PATH"), os.getcwd()))


@verb(
    "lesson TEXT [--cause TEXT] [--fix TEXT] [--topic NAME] [--global]",
    "Record a pitfall: symptom, cause and fix",
)
def lesson(call: Call) -> None:
    texts = (call.text("TEXT"), call.text("--cause"), call.text("--fix"), call.value("--topic"))
    record_lesson(call, items.lesson_of(*texts))


def record_lesson(call: Call, item: Item) -> None:
    from git_alltoone.recall import lessons

    if call.flag("--global"):
        locate().refuse_if_paused()
        did = "added" if lessons.add_global_lesson(item) else "unchanged"
        show(f"global lesson {item.id} {did}: {quoted(item.text)}")
        return
    present(items.add_lesson(project := call.project(), item))
    tell_all(lessons.promotion_hints(project, item))


@verb("scratch [TEXT] [--json]", "Show or set the note that stays on this machine. An empty TEXT clears it")
def scratch(call: Call) -> None:
    from git_alltoone.briefing.scratch import read_scratch, write_scratch

    project = call.project()
    if call.flag("TEXT"):
        write_scratch(project, call.text("TEXT"))
    elif call.flag("--json"):
        show_json({"scratch": mask(read_scratch(project))})
    elif note := read_scratch(project):
        show(mask(note))


def present(outcome: items.Outcome) -> None:
    show(outcome.text())
    tell_all(outcome.notices)
