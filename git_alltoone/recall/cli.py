"""The verbs `remember`, `lesson`, `about`, `why` and `model`, which import no database at their start."""

import os

from git_alltoone.cli.call import Call, verb
from git_alltoone.cli.terminal import complain, present, show, show_json, tell, tell_all
from git_alltoone.locale import _
from git_alltoone.locale.terms import term
from git_alltoone.model.errors import ModelFailed
from git_alltoone.model.items import LESSON, Item
from git_alltoone.model.notes import FACT, KINDS, MOODS, PRIVATE, SCOPES, WORK
from git_alltoone.project.finding import locate
from git_alltoone.project.global_memory import GlobalMemory, project_or_global, set_up_global
from git_alltoone.project.project import Project
from git_alltoone.recall import notes
from git_alltoone.text.cleaning import quoted


@verb(
    f"remember TEXT [--kind {'|'.join(KINDS)}] [--scope {'|'.join(SCOPES)}] [--mood N]"
    " [--in GLOB]... [--global]",
    "Keep a note for recall. A private one never enters git; the mood is from -2 to 2",
)
def remember(call: Call) -> None:
    from git_alltoone.recall.lessons import lesson_of

    text, mood = call.text("TEXT"), call.number("--mood", 0, MOODS[0], MOODS[-1])
    if (call.value("--kind"), call.value("--scope", WORK)) == (LESSON, WORK):
        from git_alltoone.recall.lessons import lesson_of  # A note needs none of this.

        record_lesson(call, lesson_of(text, "", "", ""))  # So that briefings show it.
        tell_all([_("a lesson has no mood, so that was left out")] if mood else [])
        return
    if call.flag("--global"):
        locate().refuse_if_paused()
        memory: Project = set_up_global()
    elif call.value("--scope") == PRIVATE:
        memory = project_or_global(call.project, to_write=True)
    else:
        memory = call.project()
    paths = call.values("--in")
    if isinstance(memory, GlobalMemory) and paths:
        text, paths = notes.for_everywhere(locate(), text, paths), []
    note, is_new, notices = notes.remember(
        memory, text, call.value("--kind", FACT), call.value("--scope", WORK), mood, paths
    )
    name = _("{scope} note", scope=term(note.scope)) if note.scope != WORK else term("note")
    name = _("global {name}", name=name) if isinstance(memory, GlobalMemory) else name
    did = "added" if is_new else "unchanged"
    show(_("{name} {id} {did}: {text}", name=name, id=note.id, did=term(did), text=quoted(note.text)))
    tell_all(notices)


@verb(
    "lesson TEXT [--cause TEXT] [--fix TEXT] [--topic NAME] [--in GLOB]... [--global]",
    "Record a pitfall: symptom, cause and fix",
)
def lesson(call: Call) -> None:
    from git_alltoone.recall.lessons import lesson_of

    texts = (call.text("TEXT"), call.text("--cause"), call.text("--fix"), call.value("--topic"))
    record_lesson(call, lesson_of(*texts))


def record_lesson(call: Call, item: Item) -> None:
    from git_alltoone.recall import lessons
    from git_alltoone.recall.lessons import add_lesson

    if call.flag("--global"):
        (here := locate()).refuse_if_paused()
        item = item._replace(text=notes.for_everywhere(here, item.text, call.values("--in")))
        did = "added" if lessons.add_global_lesson(item) else "unchanged"
        show(_("global lesson {id} {did}: {text}", id=item.id, did=term(did), text=quoted(item.text)))
        return
    present(added := add_lesson(project := call.project(), item, call.values("--in")))
    tell_all(lessons.promotion_hints(project, added.item))


@verb("model [--json]", "Show whether recall searches by meaning on this machine, and with which model")
def model(call: Call) -> int:
    from git_alltoone.recall import semantic_model

    chosen, failure = None, None
    try:
        if chosen := semantic_model.choice():
            semantic_model.load(chosen)
    except ModelFailed as caught:
        failure = caught
    state = "broken" if failure else "on" if chosen else "off"
    if call.flag("--json"):
        name, folder = (chosen.name, chosen.folder) if chosen else ("", "")
        show_json({"state": state, "name": name, "folder": folder})
    elif chosen:
        which = _("{name}, in {folder}", name=chosen.name, folder=chosen.folder)
        show(
            _("Search by meaning is broken: {which}", which=which)
            if failure
            else _("Search by meaning is on: {which}", which=which)
        )
    elif not failure:
        show(_("Search by meaning is off. To turn it on: git alltoone model get"))
    if failure:
        complain(failure.message, failure.fix)
    return 1 if failure else 0


@verb("model get [NAME]", "Download a model from Hugging Face, or take a folder, and search by meaning")
def get(call: Call) -> None:
    from git_alltoone.recall import semantic_model

    chosen = semantic_model.get(call.value("NAME"), tell)
    message = _(
        "Search by meaning is on: {name}\nThe next recall in each project reads all its memory once",
        name=chosen.name,
    )
    show(message)


@verb("model off", "Search by words alone, and remove the prepared model")
def off(call: Call) -> None:
    from git_alltoone.recall import semantic_model

    show(
        _("Search by meaning is off") if semantic_model.turn_off() else _("Search by meaning is off already")
    )


@verb(
    "about PATH... [--scope work|group|private] [--json]",
    "List the role, decisions, lessons, conventions and tasks that bear on a file or a folder",
)
def run_about(call: Call) -> None:
    from git_alltoone.recall.about import about, as_json, as_text

    found = about(call.project(), call.values("PATH"), os.getcwd(), call.value("--scope", "private"))
    if call.flag("--json"):
        show_json(as_json(found))
    elif text := as_text(found):
        show(text)


@verb(
    "why TEXT... [--json]", "Say why: of a decision, of words in commit messages, or of PATH:LINE or PATH:A-B"
)
def run_why(call: Call) -> None:
    from git_alltoone.history.cli import show_why
    from git_alltoone.recall.why_lines import lines_json, lines_text, why_lines

    words = call.values("TEXT")
    text = call.text("TEXT") if len(words) == 1 else " ".join(words)
    if not (found := why_lines(text, os.getcwd())):
        show_why(call, text)
    elif call.flag("--json"):
        show_json(lines_json(found))
    else:
        show(lines_text(found))
