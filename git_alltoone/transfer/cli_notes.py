"""Importing other programs' notes."""

from git_alltoone.cli.call import Call, verb
from git_alltoone.cli.terminal import show, tell_all
from git_alltoone.model.notes import PRIVATE
from git_alltoone.project.project import locate
from git_alltoone.text.cleaning import quoted
from git_alltoone.transfer.import_notes import import_notes
from git_alltoone.wording import counted

_OPTIONS = "[--global] [--dry-run] [--yes]"
_PREVIEWED = 20


@verb(f"import jsonl FILE {_OPTIONS}", "Add notes from a file with a JSON object a line")
def import_jsonl(call: Call) -> None:
    _run(call, "jsonl", call.value("FILE"))


@verb(f"import dsh [PATH] {_OPTIONS}", "Add notes from a .dsh/memory folder: the project's, or the user's")
def import_dsh(call: Call) -> None:
    _run(call, "dsh", call.value("PATH"))


@verb(
    f"import neuron [PATH] {_OPTIONS}", "Add notes from the neuron plugin's database. Private stays private"
)
def import_neuron(call: Call) -> None:
    _run(call, "neuron", call.value("PATH"))


@verb(
    f"import claude-memory [PATH] {_OPTIONS}",
    "Add notes and lessons from Claude Code's memory of this project. What is about you is private",
)
def import_claude_memory(call: Call) -> None:
    _run(call, "claude-memory", call.value("PATH"))


@verb("import private FILE [--global] [--dry-run]", "Add the notes that export private wrote, as private")
def import_private(call: Call) -> None:
    _run(call, "private", call.value("FILE"))


def _run(call: Call, format_: str, path: str) -> None:
    dry_run = call.flag("--dry-run")
    project = None if call.flag("--global") else locate()
    added, known, notices = import_notes(project, format_, path, dry_run, call.flag("--yes"))
    for note in added[:_PREVIEWED] if dry_run else ():
        show(f"{note.day} {note.kind} {note.scope}  {quoted(note.text)}")
    private = sum(note.scope == PRIVATE for note in added)
    show(
        f"{'Would import' if dry_run else 'Imported'} {counted(len(added), 'note')}"
        + (f", {private} of them private" if private else "")
        + (f"; memory had {known} already" if known else "")
    )
    tell_all(notices)
