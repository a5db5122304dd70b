"""Keeping memory small, and switching it off."""

from git_alltoone.cli.call import Call, verb
from git_alltoone.cli.terminal import said, show, show_json, tell_all, with_fix
from git_alltoone.wording import counted


@verb(
    "optimize [--dry-run] [--json]",
    "Report drift, clean up without loss in one commit, and list what only you can decide",
)
def run_optimize(call: Call) -> None:
    from git_alltoone.upkeep.optimize import as_json, optimize  # Slow to import.

    done = optimize(call.project(), call.flag("--dry-run"))
    tell_all(done.notices)
    if call.flag("--json"):
        show_json(as_json(done))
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


def _section(title: str, entries: list[str]) -> None:
    if entries:
        show("\n".join([f"{title}:", *(f"- {entry}" for entry in entries)]))
