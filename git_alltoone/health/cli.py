"""Checking memory, and mending it."""

import os

from git_alltoone.cli.call import Call, verb
from git_alltoone.cli.terminal import as_json_text, report, show, show_json, tell_all, with_fix
from git_alltoone.disk.folder import write_whole
from git_alltoone.githooks import check_commits
from git_alltoone.health import restore
from git_alltoone.health.check import check
from git_alltoone.health.repair import beyond_repair, keep_merges, repair
from git_alltoone.locale import _
from git_alltoone.locale.terms import term
from git_alltoone.model.findings import Finding, health_json, is_healthy
from git_alltoone.project.finding import KeptByOpenCode, locate, refuse_bare


@verb(
    "check [--staged|--range A..B] [--strict] [--json] [--code-quality FILE]",
    "Check the health of the work tree, of what is staged, or of commits. --strict fails on warnings too",
)
def run_check(call: Call) -> int:
    from git_alltoone.guards.messages import BROKEN, annotation, code_quality

    if call.flag("--staged"):
        findings = check_commits.check_staged(call.project())
    elif call.flag("--range"):
        findings = check_commits.check_range(call.project(), call.value("--range"))
    else:
        findings = _check_work_tree(call)
    if call.flag("--code-quality"):
        write_whole(
            os.path.abspath(call.value("--code-quality")), as_json_text(code_quality(findings)).encode()
        )
    if call.flag("--json"):
        show_json(health_json(findings))
    else:
        for finding in findings:
            show(f"{term(finding.level)}: {with_fix(finding.message, finding.fix)}")
            if os.environ.get("GITHUB_ACTIONS") and call.flag("--range") and (line := annotation(finding)):
                show(line)
        if any(finding.code == BROKEN for finding in findings):
            show(_("The change breaks a decision"))
        else:
            show(_("Memory is healthy") if is_healthy(findings) else _("Memory is not healthy"))
    return int(bool(findings) if call.flag("--strict") else not is_healthy(findings))


def _check_work_tree(call: Call) -> list[Finding]:
    try:
        project = call.project()
    except KeptByOpenCode as kept:
        from git_alltoone.health import opencode  # Slow to import.

        return opencode.check(kept.project)
    findings = check(project, thorough=True).findings
    if not is_healthy(findings):
        from git_alltoone.health.schema_check import with_every_breach  # Slow to import.

        return with_every_breach(project, findings)
    return findings


@verb(
    "repair [--stage|--keep-merge|--from-history|--reinit|--to-changes BASE] [--yes]",
    "Mend memory without loss; --stage also stages it. Or accept a merge that dropped a side, "
    "restore the last healthy commit, start afresh, or turn what this branch did since BASE into changes",
)
def run_repair(call: Call) -> int:
    if call.flag("--from-history"):  # A commit may have deleted the memory.
        refuse_bare(project := locate())
        repaired = restore.from_history(project, call.flag("--yes"))
    elif call.flag("--keep-merge"):
        repaired = keep_merges(call.project())
    elif call.flag("--to-changes"):
        from git_alltoone.health.to_changes import to_changes  # Slow to import.

        repaired = to_changes(call.project(), call.value("--to-changes"))
    elif call.flag("--reinit"):
        repaired = restore.reinit(call.project(), call.flag("--yes"))
    else:
        repaired = repair(call.project(), call.flag("--stage"))
    show("\n".join(repaired.steps) or _("Nothing to mend"))
    tell_all(repaired.notices)
    findings = check(call.project(), thorough=True).findings
    if not any(map(call.flag, ("--from-history", "--keep-merge", "--to-changes", "--reinit"))):
        findings = list(map(beyond_repair, findings))
    report(finding for finding in findings if finding.code != "uncommitted")
    return int(not is_healthy(findings))
