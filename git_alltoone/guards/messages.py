"""The one message for a broken decision, whether it stops an edit, a commit or a range. Pure."""

import shlex
from collections.abc import Sequence

from git_alltoone.guards.guard import ALLOW, FORBID, FROZEN, Break
from git_alltoone.locale import _
from git_alltoone.model import names
from git_alltoone.model.digest import digest
from git_alltoone.model.findings import ERROR, Finding
from git_alltoone.text.cleaning import clipped, quoted
from git_alltoone.text.escaping import printable
from git_alltoone.text.secrets import mask

BROKEN, WEAKENED = "decision-broken", "guard-weakened"
_IN_PROPERTY = str.maketrans({"%": "%25", ":": "%3A", ",": "%2C"})
_MOST = 10  # For each decision.


def findings_of(found: Sequence[Break], is_local: bool = False) -> list[Finding]:
    """A local memory's fix is no comment in the code, which would name it in the project's commits."""
    by_decision: dict[str, list[Break]] = {}
    for one in found:
        by_decision.setdefault(one.guard.id, []).append(one)
    findings: list[Finding] = []
    for own in by_decision.values():
        findings += (_finding(one, is_local) for one in own[:_MOST])
        if own[_MOST:]:
            more = _(
                "{message}\n  and {count} more places", message=findings[-1].message, count=len(own) - _MOST
            )
            findings[-1] = findings[-1]._replace(message=more)
    return findings


def _finding(one: Break, is_local: bool) -> Finding:
    guard, path = one.guard, printable(one.path)
    named = shlex.quote(f"./{path}" if path[0] in "-:!" else path)
    allow = f'git alltoone guard allow {guard.id} {named} --why "REASON"'
    if one.how == FORBID:
        what = _(
            "the line {text} matches {pattern}", text=quoted(one.text.strip()), pattern=quoted(one.pattern)
        )
        fix = _(
            "write it another way. If the user agrees to an exception, add this comment on the line: "
            "{comment}; where it can have none, run: {command}",
            comment=f"{ALLOW} {guard.id} REASON",
            command=allow,
        )
        if is_local:
            fix = _("write it another way. If the user agrees to an exception, run: {command}", command=allow)
    elif one.how == FROZEN:
        what = _("this file is frozen")
        fix = _("leave it as it was. If the user agrees to an exception, run: {command}", command=allow)
    else:
        what = _("a change here needs one in {paths}", paths=clipped(", ".join(guard.needs), 200))
        fix = _("add that change. If the user agrees to an exception, run: {command}", command=allow)
    message = _(
        "{place}: {what}, by decision {id}: {text}\n  why: {why}",
        place=f"{path}:{one.line}" if one.line else path,
        what=what,
        id=guard.id,
        text=clipped(guard.text),
        why=clipped(guard.why, 1000) or _("no reason was recorded"),
    )
    return Finding(BROKEN, ERROR, message, fix, guard.id, beyond_repair=True, path=one.path, line=one.line)


def annotation(finding: Finding) -> str:
    """The line by which a job of GitHub Actions marks a pull request. Empty for a finding about memory."""
    if finding.code not in (BROKEN, WEAKENED):
        return ""
    place = {"file": finding.path, "line": str(finding.line or ""), "title": finding.code}
    named = (f"{name}={printable(value).translate(_IN_PROPERTY)}" for name, value in place.items() if value)
    text = mask(f"{finding.message}\n{finding.fix}").replace("%", "%25").replace("\n", "%0A")
    return f"::{finding.level} {','.join(named)}::{text}"


def code_quality(findings: Sequence[Finding]) -> list[dict[str, object]]:
    """The report by which a job of GitLab marks a merge request."""
    return [
        {
            "description": mask(finding.message),
            "check_name": finding.code,
            "fingerprint": digest(ascii(finding).encode(), size=16),
            "severity": "blocker" if finding.level == ERROR else "info",
            "location": {"path": finding.path or names.DETAILS, "lines": {"begin": finding.line or 1}},
        }
        for finding in findings
        if finding.code in (BROKEN, WEAKENED)
    ]
