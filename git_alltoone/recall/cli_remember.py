"""Writing a note. It is apart from recall, so that it loads no database."""

from git_alltoone.cli.call import Call, verb
from git_alltoone.cli.terminal import show, tell_all
from git_alltoone.model.items import LESSON
from git_alltoone.model.notes import FACT, KINDS, MOODS, PRIVATE, SCOPES, WORK
from git_alltoone.project.global_memory import GlobalMemory, project_or_global, set_up_global
from git_alltoone.project.project import Project, locate
from git_alltoone.recall import notes
from git_alltoone.text.cleaning import quoted


@verb(
    f"remember TEXT [--kind {'|'.join(KINDS)}] [--scope {'|'.join(SCOPES)}] [--mood N] [--global]",
    "Keep a note for recall. A private one never enters git; the mood is from -2 to 2",
)
def remember(call: Call) -> None:
    text, mood = call.text("TEXT"), call.number("--mood", 0, MOODS[0], MOODS[-1])
    if (call.value("--kind"), call.value("--scope", WORK)) == (LESSON, WORK):
        from git_alltoone.decisions.cli import record_lesson
        from git_alltoone.decisions.commands import lesson_of  # A note needs none of this.

        record_lesson(call, lesson_of(text, "", "", ""))  # So that briefings show it.
        tell_all(["a lesson has no mood, so that was left out"] if mood else [])
        return
    if call.flag("--global"):
        locate().refuse_if_paused()
        memory: Project = set_up_global()
    elif call.value("--scope") == PRIVATE:
        memory = project_or_global(call.project, to_write=True)
    else:
        memory = call.project()
    note, is_new, notices = notes.remember(
        memory, text, call.value("--kind", FACT), call.value("--scope", WORK), mood
    )
    words = (["global"] if isinstance(memory, GlobalMemory) else []) + (
        [note.scope] if note.scope != WORK else []
    )
    show(f"{' '.join([*words, 'note'])} {note.id} {'added' if is_new else 'unchanged'}: {quoted(note.text)}")
    tell_all(notices)
