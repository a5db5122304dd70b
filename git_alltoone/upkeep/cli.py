"""Keeping memory small, and switching it off."""

from git_alltoone.cli.call import Call, verb
from git_alltoone.cli.terminal import language, said, show, show_json, tell_all, with_fix
from git_alltoone.project.project import find_project, locate
from git_alltoone.settings import pause as app_pause
from git_alltoone.wording import counted


@verb(
    "optimize [--dry-run] [--json]",
    "Report drift, clean up without loss in one commit, and list what only you can decide",
)
def optimize(call: Call) -> None:
    from git_alltoone.upkeep import optimize as app_optimize  # Slow to import.

    done = app_optimize.optimize(call.project(), call.flag("--dry-run"))
    tell_all(done.notices)
    if call.flag("--json"):
        show_json(app_optimize.as_json(done))
        return
    lag = f"memory is {counted(done.behind, 'commit')} behind the code"
    drift = [f"{said(lag)}: {', '.join(done.changed_files)}".removesuffix(": ")] if done.behind else []
    _section("Drift", drift + [with_fix(finding.message, finding.fix) for finding in done.drift])
    _section("Cleaned up" if done.is_applied else "Would clean up", [c.text for c in done.cleanups])
    _section("Questions", [f"{said(q.text)}\n  {said(q.command)}" for q in done.questions])
    if done.is_applied:
        show(f"Committed {done.committed}" if done.committed else f"Saved v{done.version}")
    else:
        show("Nothing was changed" if done.cleanups else "Nothing to clean up")


@verb("pause", "Stop writes and reminders in this clone. Merging stays safe")
def pause(call: Call) -> None:
    state = "Paused memory" if app_pause.pause(call.project()) else "Memory is already paused"
    show(f"{state} in this clone. To go on: git alltoone unpause")


@verb("unpause", "Let memory be written again")
def unpause(_: Call) -> None:
    show("Memory is on again" if app_pause.unpause(find_project()) else "Memory is not paused")


@verb(
    "uninstall [--purge] [--yes]",
    "Remove the hooks and the driver from this clone. --purge packs, then removes the memory too",
)
def uninstall(call: Call) -> None:
    from git_alltoone.setup import uninstall as app  # Slow to import.

    language()  # While the memory that tells it is still there.
    done = app.purge(locate(), call.flag("--yes")) if call.flag("--purge") else app.uninstall(locate())
    if done.removed:
        show(f"Removed {' and '.join(done.removed)} from this clone")
    if done.deleted:
        show(f"Deleted {', '.join(done.deleted)}")
    if done.edited:
        show(f"Took our part out of {', '.join(done.edited)}")
    if done.is_committed:
        show(f"Committed {app.MESSAGE}")
    if done.last_commit:
        show("To bring the memory back: git alltoone repair --from-history --yes, then: git alltoone init")
    elif done.removed and not done.deleted:
        show("To put them back: git alltoone install")
    elif not (done.deleted or done.edited):
        show("Nothing to remove")
    tell_all(done.notices)


def _section(title: str, entries: list[str]) -> None:
    if entries:
        show("\n".join([f"{title}:", *(f"- {entry}" for entry in entries)]))
