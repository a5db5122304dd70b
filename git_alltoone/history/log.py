"""Memory's past in items: its versions, and what differs between two of them."""

import re
from collections.abc import Iterator
from contextlib import suppress

from git_alltoone.changes.diff import diff, readable_header
from git_alltoone.git.history import History, open_history
from git_alltoone.git.merges import merge_base
from git_alltoone.git.objects import Commit, Missing
from git_alltoone.git.repo import Repo
from git_alltoone.history.json_keys import with_json_keys
from git_alltoone.locale import N_, _
from git_alltoone.memory.parsed_files import if_readable
from git_alltoone.model import names
from git_alltoone.model.changes import Change, Field
from git_alltoone.model.errors import Refusal, Unreadable
from git_alltoone.model.items import Header
from git_alltoone.model.names import Files
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.project.project import Project, need_repo
from git_alltoone.saving.draft import finish, open_shared
from git_alltoone.text.cleaning import quoted
from git_alltoone.text.secrets import mask

SHALLOW = N_("this shallow clone has no history before this commit; to get it: git fetch --unshallow")


class Version(NamedTuple):
    """A commit that changed memory."""

    commit: Commit
    lane: int  # 0 is HEAD's own line of work. What another clone or branch did meanwhile has a higher one.
    number: int = 0  # 0 where there is no memory, or none that can be read.
    chat: str = ""
    changes: tuple[Change, ...] = ()  # Of a merge: what neither side had done.
    merged: tuple[Change, ...] = ()  # What a merge brought in from the other side.
    broken: str = ""  # Why this version can't be read. What it changed shows in the next one that can.
    missing: str = ""  # What history the clone lacks here, and how to get it.
    is_renumbered: bool = True  # A commit of notes or of change files alone keeps its parent's number.
    is_gather: bool = False

    @property
    def is_merge(self) -> bool:
        return len(self.commit.parents) > 1


def log(project: Project, known: dict[Commit, Version] | None = None) -> Iterator[Version]:
    """Newest first, and made only as far as it is read. `known` keeps the versions for the next call."""
    repo = need_repo(project)
    if head := repo.head():
        with open_history(repo) as history:
            yield from versions(history, head, known)


def versions(history: History, tip: str, known: dict[Commit, Version] | None = None) -> Iterator[Version]:
    for commit, lane in _in_lanes(history.walk(tip)):
        version = Version(commit, lane)
        try:
            if known and commit in known:
                yield known[commit]._replace(lane=lane)
            elif history.changes_memory(commit):
                version = _described(history, version)
                if known is not None:
                    known[commit] = version
                yield version
        except Unreadable as error:
            yield version._replace(broken=mask(error.message))
        except Missing as error:
            yield version._replace(missing=f"{error.message}; {error.fix}")
            return


def diff_of(project: Project, old: str = "", new: str = "") -> list[Change]:
    """Each end is a commit or a version such as v7. They default to HEAD and the work tree."""
    repo = need_repo(project)
    if ".." in old and not new:
        start, dots, end = re.split(r"(\.\.\.?)", old, maxsplit=1)
        old, new = start or "HEAD", end or "HEAD"
        if dots == "...":
            old = merge_base(repo, old, new) or old + dots + new
    with open_history(repo) as history:
        before = _files_at(repo, history, old or "HEAD") if old or repo.head() else {}
        return _differences(before, _files_at(repo, history, new) if new else _work_tree(project))


def version_json(version: Version) -> dict[str, object]:
    return commit_json(version.commit) | {
        "version": version.number,
        "chat": version.chat,
        "lane": version.lane,
        "merge": version.is_merge,
        "changes": list(map(change_json, version.changes)),
        "merged": list(map(change_json, version.merged)),
        "broken": version.broken,
        "missing": version.missing,
    }


def commit_json(commit: Commit) -> dict[str, object]:
    return {
        "commit": commit.id,
        "parents": list(commit.parents),
        "author": mask(commit.author),
        "time": commit.time.isoformat(),
        "subject": mask(commit.subject),
    }


def change_json(change: Change) -> dict[str, object]:
    item = change.item
    optional = {"reason": item.reason, "successor": change.successor, "answer": change.answer}
    found: dict[str, object] = {
        "kind": item.kind,
        "did": change.did,
        "id": change.id,
        "text": mask(item.text),
    }
    found |= {key: mask(value) for key, value in optional.items() if value}
    if change.fields:
        found["fields"] = {
            name: {"old": mask(old), "new": mask(new)} for name, old, new in shown_fields(change)
        }
    return found


def shown_fields(change: Change) -> list[Field]:
    """Nested Markdown is shown on one line."""
    return [Field(name, " ".join(old.split()), " ".join(new.split())) for name, old, new in change.fields]


def _differences(before: Files, after: Files) -> list[Change]:
    return with_json_keys(diff(before, after), before, after)


def _described(history: History, version: Version) -> Version:
    commit = version.commit
    files = history.files(commit.id)
    header = readable_header(files)
    parents = [_last_readable(history, parent) for parent in commit.parents] or [{}]
    first, *others = (_differences(parent, files) for parent in parents)
    is_own = set(first).intersection(*others)
    # The header names the last chat that changed a hot file, which says nothing of who added a note.
    is_stamped = all(files.get(names.STATE) != parent.get(names.STATE) for parent in parents)
    return version._replace(
        number=header.version,
        chat=mask(header.chat_ref) if is_stamped and not version.is_merge else "",
        changes=tuple(change for change in first if change in is_own),
        merged=tuple(change for change in first if change not in is_own),
        missing=_(SHALLOW) if commit.is_cut_off else "",
        is_renumbered=is_stamped,
        is_gather=is_stamped and any(map(names.is_change, parents[0].keys() - files.keys())),
    )


def _last_readable(history: History, commit: str) -> Files:
    while if_readable(readable_header, files := history.files(commit)) is None:
        if not (parents := history.commit(commit).parents):
            return {}
        commit = parents[0]
    return files


def _in_lanes(commits: Iterator[Commit]) -> Iterator[tuple[Commit, int]]:
    """A first parent goes on in its child's lane, and any other takes the lowest that is free."""
    waiting: dict[str, int] = {}
    for commit in commits:
        lane = waiting.pop(commit.id, 0)
        for parent in commit.parents[:1]:
            waiting[parent] = min(lane, waiting.get(parent, lane))
        for parent in commit.parents[1:]:
            waiting.setdefault(parent, min(set(range(len(waiting) + 1)) - set(waiting.values())))
        yield commit, lane


def _files_at(repo: Repo, history: History, name: str) -> Files:
    number = re.fullmatch(r"[vV](\d{1,9})|(\d{1,3})", name)
    commit = _commit_of(repo, history, int(number[1] or number[2])) if number else ""
    if not (commit := commit or repo.commit_id(name)):
        fix = _("give a commit or a version from: git alltoone log")
        if repo.is_shallow():
            fix = _("{fix}; this clone is shallow, and gets older ones with: git fetch --unshallow", fix=fix)
        raise Refusal(_("{name} is no commit or version in this clone", name=quoted(name)), fix)
    try:
        readable_header(files := history.files(commit))
    except Unreadable as error:
        message = _("memory is broken in {name}: {cause}", name=quoted(name), cause=error.message)
        raise Refusal(message, _("choose another commit from: git alltoone log")) from None
    return files


def _commit_of(repo: Repo, history: History, number: int) -> str:
    """Two clones can each make a version of one number. The one on HEAD's own line is then meant."""

    def header(commit: str) -> Header | None:
        hot = {name: history.blob(at) for name, at in history.blob_ids(commit).items() if name in names.HOT}
        return if_readable(readable_header, hot)

    found, head = [], repo.head()
    for commit, lane in _in_lanes(history.walk(head)) if head else ():
        own = header(commit.id) if history.changes_memory(commit) else None
        if own and own.version == number and own not in map(header, commit.parents):
            if not lane:
                return commit.id
            found.append(commit.id)
    if len(found) > 1:
        choices = ", ".join(commit[:10] for commit in found[:10])
        message = _("several clones made a v{number}", number=number)
        raise Refusal(message, _("give one of these commits: {choices}", choices=choices))
    return "".join(found)


def _work_tree(project: Project) -> Files:
    """As the next write would leave it, so that an edit of one twin shows whole."""
    files = project.read(notes=True)
    with suppress(Refusal):
        draft = open_shared(project, files)
        return {**files, **finish(draft).files}
    return files
