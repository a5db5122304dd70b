"""The two ways out of broken memory that lose something: the last healthy commit, or a fresh start."""

import sys
from collections.abc import Mapping
from contextlib import suppress

from git_alltoone.audit.remerge import base_files
from git_alltoone.changes.overlay import lay_over
from git_alltoone.changes.pending import read_pending
from git_alltoone.checks.commit import Snapshot, errors
from git_alltoone.checks.dropped_side import expected_merge
from git_alltoone.formats.config import read_settings, uses_pull_requests
from git_alltoone.formats.decoding import decode_merged, with_lf
from git_alltoone.formats.list_file import read_list_file
from git_alltoone.formats.record_file import record_file, write_body, write_record
from git_alltoone.formats.state import newer_format, read_state
from git_alltoone.formats.templates import empty_file
from git_alltoone.git.index import Index, unstage_paths
from git_alltoone.git.merges import independent_commits
from git_alltoone.git.repo import Repo
from git_alltoone.git.status import read_status
from git_alltoone.git.trees import files_at, has_path
from git_alltoone.githooks.check_commits import PUT_BACK
from git_alltoone.health.repair import Repaired
from git_alltoone.locale import _
from git_alltoone.memory.migration import gathered_before
from git_alltoone.memory.version_stamp import STAMPED, headers_of, with_stamp
from git_alltoone.model import names
from git_alltoone.model.errors import NeedsYes, Refusal, Unreadable
from git_alltoone.model.items import Header
from git_alltoone.model.names import Files
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.model.records import CHANGE, Record
from git_alltoone.project import clock
from git_alltoone.project.baseline import ask_head, keep_snapshot
from git_alltoone.project.finding import NoMemory, is_initialised
from git_alltoone.project.last_good_copy import keep_copies
from git_alltoone.project.new_memory import fresh_files
from git_alltoone.project.project import Project, need_repo
from git_alltoone.saving.commit import commit
from git_alltoone.text.secrets import find_secrets

# Items move between these, so they are replaced together. Any other file is replaced only if it is broken.
_TOGETHER = (*names.HOT, names.BACKLOG, names.ARCHIVE, names.DETAILS, names.RECORDS, names.LEDGER)


class _Healthy(NamedTuple):
    commits: list[str]
    files: Files
    is_head: bool


def from_history(project: Project, yes: bool = False) -> Repaired:
    """Also where a commit has deleted the memory, unless other files have taken its names since."""
    if not is_initialised(project) and (not project.repo or project.read().keys() & set(names.HOT)):
        raise NoMemory(_("{folder} has no AllToOne memory", folder=project.root), "git alltoone init")
    repo = need_repo(project)
    _refuse_mid_merge(repo)
    healthy = _last_healthy(repo)
    ids = [at[:10] for at in healthy.commits]
    version = headers_of(healthy.files)[0].version
    source = _("v{version} of commit {ids}", version=version, ids=_(" merged with ").join(ids))
    with project.locked():
        found = _replaceable(project)
        wanted = _wanted(healthy.files, found)
        if healthy.is_head and not _changes(wanted, found):
            return Repaired([_("Memory is already as in {source}, the last healthy one", source=source)], [])
        if not yes:
            raise NeedsYes(
                _("Put memory back to {source}? What was written since is kept only as a copy", source=source)
            )
        if not healthy.is_head:
            stamp = Header(_next_version(project, found, healthy.files), clock.now())
            wanted |= {name: with_stamp(name, healthy.files[name], stamp) for name in STAMPED}
        if names.HANDOFF not in found and not has_path(repo, healthy.commits[0], names.HANDOFF):
            project.save({names.HANDOFF_IN_CAPITALS: wanted[names.HANDOFF]})
        remark = "" if healthy.is_head else f"restored from {' merged with '.join(ids)}"
        done = _replace(project, found, wanted, remark)
        return done._replace(steps=[_("Restored {source}", source=source), *done.steps])


def reinit(project: Project, yes: bool = False) -> Repaired:
    """Lessons, conventions, notes and settings outlive it, unless they are broken themselves."""
    if project.repo:
        _refuse_mid_merge(project.repo)
    with project.locked():
        found = _replaceable(project)
        if not yes:
            raise NeedsYes(
                _("Start memory afresh? Its goal, tasks, decisions and questions are kept only as a copy")
            )
        lang = _language(found) or _language(ask_head(project)().files)
        fresh = fresh_files(project, lang=lang, version=_next_version(project, found, {}))
        done = _replace(project, found, _without_waiting(_wanted(fresh, found), found), "started afresh")
        return done._replace(steps=[_("Started memory afresh"), *done.steps])


def memory_as_it_is(project: Project) -> dict[str, bytes]:
    """Whole, for a copy: also a file that is too large to be read as memory."""
    return {
        name: project.files.read(project.real_name(name), sys.maxsize) or b""
        for name in project.read(notes=True)
    }


def _replaceable(project: Project) -> Files:
    found = memory_as_it_is(project)
    try:
        state = read_state(decode_merged(names.STATE, found.get(names.STATE, b"")))
    except Unreadable as error:
        if error.code == "newer-format":
            raise
        return found
    if state.is_newer:
        raise newer_format(state.data)
    return found


def _refuse_mid_merge(repo: Repo) -> None:
    """The other side's memory is in no commit of this branch yet, and would be dropped."""
    if repo.operation or read_status(repo, names.PATHSPECS).having("UU"):
        abort = (
            _(", or give it up with: git {operation} --abort", operation=repo.operation)
            if repo.operation
            else ""
        )
        message = _(
            "a {operation} is under way, and replacing memory now would drop one side of it",
            operation=repo.operation or "merge",
        )
        raise Refusal(message, _("finish it with: git alltoone repair{abort}", abort=abort))


def _last_healthy(repo: Repo) -> _Healthy:
    """Behind a broken merge each side has a last healthy commit, and taking one would lose the other."""
    head = repo.head()
    found = _healthy_commits(repo, head) if head else []
    if not found:
        fix = _("start afresh with: git alltoone repair --reinit")
        if repo.is_shallow():
            fix = _("get the older commits with: git fetch --unshallow; or {fix}", fix=fix)
            raise Refusal(_("no commit in this shallow clone has healthy memory"), fix)
        raise Refusal(_("no commit in this clone has healthy memory"), fix)
    tips = independent_commits(repo, found) if found[1:] else found
    files: Files = files_at(repo, tips[0])
    for at, other in enumerate(tips[1:], 1):
        files = expected_merge(base_files(repo, tips[:at], other), files, files_at(repo, other))
    return _Healthy(tips, files, tips == [head])


def _healthy_commits(repo: Repo, head: str) -> list[str]:
    """The first on each way back from HEAD."""
    from git_alltoone.git.history import open_history  # Slow to import, and only this way out needs it.

    found, waiting, broken = [], {head}, set()
    with open_history(repo) as history:
        for past in (past for past in history.walk(head) if past.id in waiting):
            waiting.remove(past.id)
            blobs = frozenset(history.blob_ids(past.id).items())
            if blobs not in broken and _is_healthy(history.files(past.id)):
                found.append(past.id)
            elif blobs or not found:  # A side from before `init` has nothing to restore.
                broken.add(blobs)
                waiting.update(past.parents)
            if not waiting:
                break
    return found


def _is_healthy(files: Files) -> bool:
    """A secret that only its place gives away may be years old, and is no reason to go back that far."""
    found = errors(Snapshot(files))
    texts = (data.decode(errors="replace") for data in files.values() if found)
    placed = {secret.value for text in texts for secret in find_secrets(text) if not secret.has_known_shape}
    is_sound = all(finding.subject in placed for finding in found)
    return names.STATE in files and is_sound and not _is_broken(names.CONFIG, files)


def _wanted(source: Files, found: Files) -> dict[str, bytes | None]:
    """A cold file is emptied and never deleted, since git would merge a deletion without our driver."""
    empty = {
        name: empty_file(name, _language(source)).encode()
        for name in (*names.COLD, names.DETAILS)
        if name in found
    }
    return {
        name: source.get(name, empty.get(name))
        for name in sorted({*found, *source})
        if name in _TOGETHER or name not in found or (names.is_shared(name) and _is_broken(name, found))
    }


def _without_waiting(wanted: dict[str, bytes | None], found: Files) -> dict[str, bytes | None]:
    """For a fresh start: what outlives it is gathered, and the other changes end with the old memory."""
    pending = read_pending(found)
    old = {name: data for name, data in found.items() if names.is_shared(name) and name not in _TOGETHER}
    files = {name: data for name, data in {**old, **wanted}.items() if data is not None}
    if pending.paths:
        laid = lay_over(files, pending, clock.today()).files
        wanted |= {name: data for name, data in laid.items() if name not in _TOGETHER}
    # A change that has been seen is not applied again when a branch brings its file.
    tags = {entry.id for entry in pending.entries} | gathered_before(pending.ledger)
    if tags or pending.paths or uses_pull_requests(files):
        tags |= record_file(pending.records).tags
        fresh = record_file(files[names.RECORDS].decode())
        bare = (write_record(Record(tag, CHANGE, (), "", (), {})) for tag in sorted(tags - fresh.tags))
        wanted[names.RECORDS] = write_body((*fresh.lines, *bare), fresh.listing).encode()
    return wanted | dict.fromkeys(path for path in (*pending.paths, names.LEDGER) if path in found)


def _is_broken(name: str, files: Files) -> bool:
    try:
        text = decode_merged(name, files.get(name, b""))
        if name == names.CONFIG:
            read_settings(name, text, local=False)
    except Unreadable:
        return True
    return any(secret.has_known_shape for secret in find_secrets(text))


def _language(files: Files) -> str:
    """Of the first of these files that can be read; empty if none can."""
    for name in (names.HANDOFF, names.DECISIONS):
        with suppress(Unreadable):
            if files.get(name):
                return read_list_file(name, decode_merged(name, files[name])).lang
    return ""


def _next_version(project: Project, found: Files, restored: Files) -> int:
    """As the commit hook would count it, where HEAD has a header to count from."""
    headers = headers_of(ask_head(project)().files) or headers_of(found) + headers_of(restored)
    return max((header.version for header in headers), default=0) + 1


def _changes(wanted: Mapping[str, bytes | None], found: Files) -> dict[str, bytes | None]:
    def plain(data: bytes | None) -> bytes | None:
        return data and with_lf(data)

    return {name: data for name, data in wanted.items() if plain(data) != plain(found.get(name))}


def _replace(project: Project, found: Files, wanted: Mapping[str, bytes | None], remark: str) -> Repaired:
    """Commits, with the remark, if there is one to make."""
    repo, steps, notices = project.repo, [], []
    staged = _only_staged(repo, found) if repo else {}
    if found or staged:
        copy = project.keep_copy({**found, **staged}, clock.now())
        notices.append(_("the files as they were are in {copy}", copy=copy))
    project.save(_changes(wanted, found))
    files = project.read()
    keep_copies(project, ask_head(project)().head, project.read(notes=True))  # Or the hook would see damage.
    if repo and remark:
        message = f"ctx: v{headers_of(files)[0].version} ({remark})"
        try:
            if commit(project, message, env={PUT_BACK: "1"} if project.writes_changes else None):
                steps.append(_("Committed {message}", message=message))
        except Refusal as refusal:
            notices.append(_("{cause}\nfix: {fix}", cause=refusal.message, fix=refusal.fix))
    elif repo and _staged(repo):
        # Else the next commit would bring the broken files back.
        unstage_paths(repo, *map(project.real_name, _staged(repo)))
    keep_snapshot(project, ask_head(project)().head, files)
    return Repaired(steps, notices)


def _staged(repo: Repo) -> dict[str, bytes]:
    committed = files_at(repo, "HEAD") if repo.head() else {}
    return {name: data for name, data in Index(repo).files().items() if data != committed.get(name)}


def _only_staged(repo: Repo, found: Files) -> dict[str, bytes]:
    """What the index alone has, under the folder that the copy keeps it in."""
    return {f"staged/{n}": data for n, data in _staged(repo).items() if data != with_lf(found.get(n, b""))}
