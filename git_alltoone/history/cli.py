"""Memory's history, item by item."""

import sys
from collections.abc import Iterator, Sequence
from itertools import islice

from git_alltoone.cli.call import Call, verb
from git_alltoone.cli.terminal import show, show_json
from git_alltoone.git.log import paged
from git_alltoone.git.objects import Commit, in_local_zone
from git_alltoone.history.log import Version, change_json, diff_of, log, shown_fields, version_json
from git_alltoone.history.why import Decision, Reason, why, why_json
from git_alltoone.locale import _
from git_alltoone.locale.terms import counted, first_of, term
from git_alltoone.model.changes import ADDED, KEY, SESSION, SETTING, Change
from git_alltoone.model.items import REPLACED, REWORDED
from git_alltoone.text.secrets import mask

_NAMED_FILES = 20


@verb("log [--limit N] [--json]", "List memory's versions, newest first: what changed, and by which chat")
def run_log(call: Call) -> None:
    project = call.project()
    versions = islice(log(project), call.number("--limit", 10**9, 1, 10**9))
    if call.flag("--json"):
        show_json({"versions": list(map(version_json, versions))})
        return
    count = 0
    with paged(project.repo):
        for count, version in enumerate(versions, 1):
            _show(["", *_version(version)] if count > 1 else list(_version(version)))
            sys.stdout.flush()
    if not count:
        show(_("No commit has memory in it yet"))


@verb(
    "diff [A [B]] [--json]",
    "Show the items that differ between two commits or versions (v7); by default, HEAD and the work tree",
)
def run_diff(call: Call) -> None:
    changes = diff_of(call.project(), call.value("A"), call.value("B"))
    if call.flag("--json"):
        show_json({"changes": list(map(change_json, changes))})
    else:
        _show(_changes(changes) or [_("No item differs")])


def show_why(call: Call, text: str) -> None:
    from git_alltoone.history.cli_index import waiting  # The other verbs need no index.
    from git_alltoone.past.quotes import commit_title

    found = why(call.project(), text, waiting())
    if call.flag("--json"):
        show_json(why_json(found))
        return
    if found.reasons:
        _show([line for reason in found.reasons for line in ("", *_reason(reason))][1:])
    if found.commits:
        title = _("No recorded decision matches. From the history:")
        show("\n" + _("From the history:") if found.reasons else title)
        for commit, revert in (pair for quote in found.commits for pair in quote.with_reverts()):
            lines = (f"  > {line}".rstrip() for line in commit.text.split("\n"))
            _show(["", commit_title(commit, revert), *lines])


def show_changes(changes: Sequence[Change]) -> None:
    if changes:
        _show(_changes(changes))


def _show(lines: list[str]) -> None:
    """A text of several lines stays on one, so that it can't pass for another entry."""
    show(mask("\n".join(" ".join(line.splitlines()) for line in lines)))


def _version(version: Version) -> Iterator[str]:
    yield _title(version)
    if version.is_merge:
        yield _("  merged {changes} from the other side", changes=counted(len(version.merged), "change"))
    yield from (f"  {line}" for line in _changes(version.changes))
    if version.broken:
        yield _("  memory is broken here: {broken}", broken=version.broken)
    if version.missing:
        yield _("  history is missing: {missing}", missing=version.missing)


def _title(version: Version) -> str:
    commit = version.commit
    who = commit.author + (", " + _("chat {chat}", chat=version.chat) if version.chat else "")
    subject = "" if commit.subject == f"ctx: v{version.number}" else commit.subject
    parts = (
        f"v{version.number}" if version.number and version.is_renumbered else "",
        commit.id[:10],
        _time(commit),
        who,
        subject,
    )
    return "  ".join(filter(None, parts))


def _time(commit: Commit) -> str:
    return in_local_zone(commit.time).strftime("%Y-%m-%d %H:%M")


def _changes(changes: Sequence[Change]) -> list[str]:
    """A new wording is told once, beside the old one."""
    told = {(c.item.kind, c.successor) for c in changes if c.did in (REWORDED, REPLACED)}
    return [_change(c) for c in changes if c.did != ADDED or (c.item.kind, c.item.line) not in told]


def _change(change: Change) -> str:
    item = change.item
    label = _("{kind} {did}", kind=term(item.kind), did=term(change.did))
    label = _("session note") if (item.kind, change.did) == (SESSION, ADDED) else label
    if change.fields:
        fields = (
            f"{term(name)}: {old or _('none')} → {new or _('none')}"
            for name, old, new in shown_fields(change)
        )
        return f"{label}: {item.text} ({'; '.join(fields)})"
    line = f"{item.text} = {item.reason}" if item.kind in (SETTING, KEY) else item.line
    return f"{label}: {line}" + "".join(f" → {text}" for text in (change.successor, change.answer) if text)


def _reason(reason: Reason) -> Iterator[str]:
    decision = reason.decision
    yield f"{decision.item.text}  [{decision.item.id}]"
    yield _("  why: {reason}", reason=decision.item.reason or _("no reason was recorded"))
    if decision.item.detail.strip():
        yield _("  detail: {detail}", detail=" ".join(decision.item.detail.split()))
    yield from (_("  rejected: {text}", text=text) for text in decision.rejected)
    yield _("  status: {status}", status=_state(decision))
    yield from (
        _("  replaced by: {line} ({status})", line=later.item.line, status=_state(later))
        for later in reason.replaced_by
    )
    yield from (
        _("  replaced: {line} ({status})", line=older.item.line, status=_state(older))
        for older in reason.replaced
    )
    if reason.version:
        yield _("  recorded in: {version}", version=_title(reason.version))
    yield from (
        _("  after: {id}  {subject}", id=commit.id[:10], subject=commit.subject)
        for commit in reason.code_commits[:5]
    )
    if files := reason.files:
        yield _("  code: {files}", files=first_of(files, _NAMED_FILES))
    if why := reason.missing:
        yield _("  code unknown: {why}", why=why) if reason.version else _("  commit unknown: {why}", why=why)


def _state(decision: Decision) -> str:
    decided = _("decided {date}, ", date=decision.item.date) if decision.item.date else ""
    return f"{decided}{term(decision.state)} {decision.ended}".strip()
