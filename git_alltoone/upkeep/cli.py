"""Keeping memory small, and switching it off."""

from contextlib import suppress

from git_alltoone.cli.call import Call, verb
from git_alltoone.cli.terminal import show, show_json, tell_all, with_fix
from git_alltoone.history.cli_index import finish
from git_alltoone.locale import _, ngettext
from git_alltoone.model.errors import ModelFailed
from git_alltoone.project.project import Project
from git_alltoone.text.secrets import mask


@verb(
    "optimize [--dry-run] [--json]",
    "Report drift, clean up without loss in one commit, and list what only you can decide",
)
def run_optimize(call: Call) -> None:
    from git_alltoone.upkeep.optimize import as_json, optimize  # Slow to import.

    done = optimize(call.project(), call.flag("--dry-run"))
    tell_all(done.notices)
    if not call.flag("--dry-run"):
        _finish_the_index(call.project())
    if call.flag("--json"):
        show_json(as_json(done))
        return
    lag = ngettext(
        "memory is {count} commit behind the code", "memory is {count} commits behind the code", done.behind
    )
    drift = [f"{lag}: {', '.join(done.changed_files)}".removesuffix(": ")] if done.behind else []
    _section(_("Drift"), drift + [with_fix(finding.message, finding.fix) for finding in done.drift])
    _section(_("Cleaned up") if done.is_applied else _("Would clean up"), [c.text for c in done.cleanups])
    _section(_("Questions"), [mask(f"{q.text}\n  {q.command}") for q in done.questions])
    if done.is_applied:
        show(
            _("Committed {committed}", committed=done.committed)
            if done.committed
            else _("Saved v{version}", version=done.version)
        )
    else:
        show(_("Nothing was changed") if done.cleanups else _("Nothing to clean up"))


def _finish_the_index(project: Project) -> None:
    from git_alltoone.recall import semantic_model

    model = None
    with suppress(ModelFailed):  # The next `recall` says what is wrong with it.
        chosen = semantic_model.choice()
        model = semantic_model.load(chosen) if chosen else None
    with suppress(ModelFailed):
        finish(project, model)


def _section(title: str, entries: list[str]) -> None:
    if entries:
        show("\n".join([f"{title}:", *(f"- {entry}" for entry in entries)]))
