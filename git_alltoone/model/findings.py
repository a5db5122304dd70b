"""What the health check reports."""

from collections.abc import Iterable

from git_alltoone.locale import N_, _
from git_alltoone.model.errors import Refusal, Unreadable
from git_alltoone.model.quick_typing import NamedTuple

ERROR, WARNING = "error", "warning"
SECRET, PRIVATE_NOTE = "secret", "private-note"


class Finding(NamedTuple):
    code: str
    level: str
    message: str
    fix: str
    subject: str = ""  # With the code, it tells a new fault from one that a parent commit had.
    fatal: bool = False  # Memory can't be shown without guessing.
    beyond_repair: bool = False  # A plain `repair` won't mend it.
    path: str = ""  # Where in the project's code it is, if anywhere.
    line: int = 0


def skipped_change(error: Unreadable) -> Finding:
    """A change file that is left out. That is only a warning, unless it holds what must be in no commit."""
    message = _("{cause}, so it is skipped", cause=error.message)
    if error.code in (SECRET, PRIVATE_NOTE):
        return Finding(error.code, ERROR, message, error.fix, error.path, beyond_repair=True)
    fix = (
        _("correct {path} by hand", path=error.path)
        if error.repairable or "repair" in error.fix
        else error.fix
    )
    return Finding("bad-change", WARNING, message, fix, error.path)


def is_healthy(findings: Iterable[Finding]) -> bool:
    return all(finding.level != ERROR for finding in findings)


def health_json(findings: list[Finding]) -> dict[str, object]:
    return {
        "ok": is_healthy(findings),
        "findings": [
            {"code": f.code, "level": f.level, "message": f.message, "fix": f.fix}
            | ({"path": f.path, "line": f.line} if f.path else {})
            for f in findings
        ],
    }


CHOICES = N_(
    "ask the user which to run: git alltoone repair (mends without loss), git alltoone repair --from-history "
    "(restores the last healthy commit), or git alltoone repair --reinit (starts afresh)"
)


class Broken(Refusal):
    """Memory that can't be shown without guessing."""

    def __init__(self, findings: list[Finding]) -> None:
        causes = "".join(f"\n- {f.message} ({f.fix})" for f in findings if f.fatal)
        super().__init__(_("memory is broken, so there is no briefing:{causes}", causes=causes), _(CHOICES))
        self.findings = findings
