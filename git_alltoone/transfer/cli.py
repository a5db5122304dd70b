"""The verbs `import` and `export`."""

import sys
from collections import Counter

from git_alltoone.cli.call import Call, verb
from git_alltoone.cli.terminal import show, show_json, tell, tell_all
from git_alltoone.locale import N_, _, ngettext
from git_alltoone.locale.terms import counted, term
from git_alltoone.model import bounds
from git_alltoone.model.findings import ERROR
from git_alltoone.model.notes import GROUP, PRIVATE
from git_alltoone.model.quick_typing import TYPE_CHECKING
from git_alltoone.project.finding import locate
from git_alltoone.text.cleaning import quoted

if TYPE_CHECKING:
    from git_alltoone.transfer.importing import Imported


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
    from git_alltoone.transfer.import_notes import import_notes

    dry_run = call.flag("--dry-run")
    project = None if call.flag("--global") else locate()
    added, known, notices = import_notes(project, format_, path, dry_run, call.flag("--yes"))
    for note in added[:_PREVIEWED] if dry_run else ():
        show(f"{note.day} {term(note.kind)} {term(note.scope)}  {quoted(note.text)}")
    private = sum(note.scope == PRIVATE for note in added)
    notes = counted(len(added), "note")
    line = _("Would import {notes}", notes=notes) if dry_run else _("Imported {notes}", notes=notes)
    line = _("{line}, {private} of them private", line=line, private=private) if private else line
    show(_("{line}; memory had {known} already", line=line, known=known) if known else line)
    tell_all(notices)


_NAMED_SECTIONS = 40

_FORMATS = {
    "opencode": N_("Convert .opencode/handoff/STATE.md in one commit, and close it"),
    "memory-bank": N_("Take in a Cline or Roo memory bank"),
    "handoff": N_("Take in any free-form Markdown file"),
    "adr": N_("Take in architecture decision records"),
    "beads": N_("Take in the issues.jsonl of beads"),
    "backlog": N_("Take in the tasks, decisions and documents of Backlog.md"),
    "spec-kit": N_("Take in the phases and tasks of spec-kit's features"),
    "kiro": N_("Take in the tasks of Kiro's specs"),
    "task-master": N_("Take in the tasks.json of Task Master, with all its tags"),
}


def _register(format_name: str, summary: str) -> None:
    @verb(f"import {format_name} [PATH] [--dry-run] [--yes] [--json]", summary)
    def import_format(call: Call) -> None:
        from git_alltoone.project.finding import is_initialised, locate
        from git_alltoone.transfer.importing import import_memory

        project, path, dry_run = locate(), call.value("PATH"), call.flag("--dry-run")
        if is_initialised(project) and not dry_run:
            project = call.project()
        stdin = sys.stdin.buffer.read(bounds.FILE_BYTES + 1) if path == "-" else None
        done = import_memory(project, format_name, path, stdin, dry_run, call.flag("--yes"))
        if call.flag("--json"):
            show_json(_as_json(done, dry_run))
        else:
            show("\n".join(_report(done, dry_run, project.code_root)))
        tell_all(done.notices)
        if done.unsorted and not call.flag("--json"):
            show(_unsorted(done.unsorted))


for _name, _summary in _FORMATS.items():
    _register(_name, _summary)


@verb(
    "export [-o FILE] [--files] [--max-bytes N] [--yes]",
    "Give all of memory as one file to paste into a chat. --files adds the key files, within --max-bytes",
)
def run_export(call: Call) -> None:
    from git_alltoone.briefing.resume import resume_either
    from git_alltoone.transfer.export import CAP, export, save_export

    cap = call.number("--max-bytes", CAP, 1, bounds.FILE_BYTES)
    project, overview = resume_either(call.project, GROUP)  # It leaves this machine.
    made = export(project, overview, call.flag("--files") or call.flag("--max-bytes"), cap)
    if (target := call.value("-o", "-")) == "-":
        sys.stdout.write(made.text)  # It holds no control character but the tabs of the key files.
    else:
        save_export(project, target, made.text, call.flag("--yes"))
        files = ngettext(", with {count} key file", ", with {count} key files", len(made.included))
        files = files if made.included else ""
        message = _(
            "Wrote {target}: {count} bytes{files}", target=target, count=len(made.text.encode()), files=files
        )
        show(message)
    tell_all(made.notices)
    if errors := [finding for finding in overview.findings if finding.level == ERROR]:
        tell(_("memory is not healthy: {cause}; see: git alltoone check", cause=errors[0].message))


@verb(
    "export private [-o FILE] [--global] [--yes]",
    "Copy out the private notes, which no commit holds, for import private",
)
def export_private(call: Call) -> None:
    from git_alltoone.project.global_memory import open_global, project_or_global
    from git_alltoone.transfer.export import private_lines, save_private_lines

    owner = open_global() if call.flag("--global") else project_or_global(call.project)
    lines = private_lines(owner)
    if (target := call.value("-o", "-")) == "-":
        sys.stdout.writelines(lines)
    else:
        notices = save_private_lines(owner, target, lines, call.flag("--yes"))
        notes = ngettext("{count} private note", "{count} private notes", len(lines))
        show(_("Wrote {target}: {notes} of {folder}", target=target, notes=notes, folder=owner.root))
        tell_all(notices)


def _report(done: "Imported", dry_run: bool, root: str) -> list[str]:
    lines = []
    if done.is_new:
        lines.append(
            _("Would create memory in {folder}", folder=root)
            if dry_run
            else _("Created memory in {folder}", folder=root)
        )
    if dry_run:
        lines += [
            _("{kind} {did}: {text}", kind=term(c.item.kind), did=term(c.did), text=quoted(c.item.line, 200))
            for c in done.changes
        ]
        lines += [_("note added: {text}", text=quoted(note.text)) for note in done.notes]
    parts = [
        counted(n, kind) if did == "added" else _("{items} {did}", items=counted(n, kind), did=term(did))
        for (kind, did), n in Counter((c.item.kind, c.did) for c in done.changes).items()
    ]
    if done.notes:
        parts.append(counted(len(done.notes), "note"))
    if parts and dry_run:
        lines.append(_("Would import from {source}: {parts}", source=done.source, parts=", ".join(parts)))
    elif parts:
        lines.append(_("Imported from {source}: {parts}", source=done.source, parts=", ".join(parts)))
    else:
        lines.append(_("Nothing new in {source}", source=done.source))
    if done.waiting:
        lines.append(_("In the backlog: {waiting} of them", waiting=done.waiting))
    if done.renamed and dry_run:
        lines.append(_("Would rename {source} to {renamed}", source=done.source, renamed=done.renamed))
    elif done.renamed:
        lines.append(_("Renamed {source} to {renamed}", source=done.source, renamed=done.renamed))
    return lines + ([_("Committed {committed}", committed=done.committed)] if done.committed else [])


def _unsorted(sections: tuple[str, ...]) -> str:
    lines = [f"  {quoted(section)}" for section in sections[:_NAMED_SECTIONS]]
    if len(sections) > _NAMED_SECTIONS:
        lines.append(_("  and {count} more", count=len(sections) - _NAMED_SECTIONS))
    advice = _("Read them, and record any task or decision there with: git alltoone todo add, or decide")
    return "\n".join([_("These sections gave only notes:"), *lines, advice])


def _as_json(done: "Imported", dry_run: bool) -> dict[str, object]:
    return {
        "source": done.source,
        "dry_run": dry_run,
        "created": done.is_new,
        "items": [{"kind": s.item.kind, "did": s.did, "text": s.item.line} for s in done.changes],
        "notes": [note.text for note in done.notes],
        "unsorted": list(done.unsorted),
        "renamed": done.renamed,
        "committed": done.committed,
    }
