"""Committing memory, and carrying it to the other clones."""

from git_alltoone.cli.call import Call, verb
from git_alltoone.cli.terminal import report, show, tell, tell_all
from git_alltoone.cli.usage import WrongUsage
from git_alltoone.locale import _
from git_alltoone.model.quick_typing import TYPE_CHECKING
from git_alltoone.project.global_memory import GlobalMemory, project_or_global
from git_alltoone.project.project import Project
from git_alltoone.saving.pack import Packed, pack

if TYPE_CHECKING:
    from git_alltoone.briefing.opening_text import Handover


_HANDOVER = ("--topic", "--progress", "--ask")


@verb(
    "pack [--note TEXT] [--failed] [--chat NAME] [--auto]"
    " [--topic TEXT] [--progress TEXT] [--ask TEXT] [--mood N] [--scope work|group|private]",
    "Take in hand edits, check, log the note, and commit memory alone. --topic and on are for the opening",
)
def run_pack(call: Call) -> None:
    is_handover = any(map(call.flag, (*_HANDOVER, "--mood"))) and not call.flag("--note")
    project = project_or_global(call.project, to_write=True) if is_handover else call.project()
    if isinstance(project, GlobalMemory):
        from git_alltoone.sync.handover import leave_outside

        show(leave_outside(project, *_handover(call), call.value("--scope", "private")))
        return
    packed = _pack(call, project)
    if packed.wrote_more:
        if call.value("--scope") == "private":
            show(_("Left a private note for the next chat's opening"))
        else:
            show(_("Left a note for the next chat's opening"))
    tell_all(packed.notices)
    report(packed.warnings)
    if not packed.changed:
        show(_("Nothing has changed since v{version}", version=packed.version))
    else:
        show(
            _("Committed {subject}", subject=packed.subject)
            if packed.committed
            else _("Saved v{version}", version=packed.version)
        )


@verb(
    "sync [--global|--remote URL]",
    "Pack, fetch, merge, check and push: the project, or the global memory. "
    "--remote names a local memory's remote",
)
def run_sync(call: Call) -> None:
    if call.flag("--global"):
        from git_alltoone.sync.global_sync import sync_global

        show(sync_global(tell))
        return
    from git_alltoone.sync.local_sync import name_remote
    from git_alltoone.sync.sync import sync

    project = call.project()
    if call.flag("--remote"):
        name_remote(project, call.value("--remote"))
    show(sync(project, tell))


def _pack(call: Call, project: Project) -> Packed:
    session = call.text("--note"), call.flag("--failed"), call.value("--chat"), call.flag("--auto")
    scope = call.value("--scope", "work")
    if scope == "private" and call.flag("--note"):
        raise WrongUsage(_("--note is always committed, so it can't be private; use --progress"))
    if not any(map(call.flag, (*_HANDOVER, "--mood"))):
        return pack(project, *session)
    from git_alltoone.sync.handover import pack_with_handover

    return pack_with_handover(project, *_handover(call), scope, *session)


def _handover(call: Call) -> tuple["Handover", int]:
    """With the mood."""
    from git_alltoone.briefing.opening_text import Handover

    return Handover(*map(call.text, _HANDOVER)), call.number("--mood", 0, -2, 2)
