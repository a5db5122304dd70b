"""Where the work stands, from git alone, so that it is true also after a chat that died without a word."""

import time
from collections.abc import Callable, Mapping, Sequence

from git_alltoone.disk.cache import cached, read_cache, write_cache
from git_alltoone.formats.archive import plain_run
from git_alltoone.formats.json_text import Json
from git_alltoone.git.branches import Branch, current_branch, default_branch
from git_alltoone.git.repo import Repo
from git_alltoone.git.stashes import Stash, ask_files, stashes_on
from git_alltoone.git.status import Status, ask_status
from git_alltoone.git.trees import has_text
from git_alltoone.locale import _
from git_alltoone.model import names
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.project.project import Project

_CACHE = "work.json"
_LOOK_BACK = 200  # Commits.
_SUBJECTS = 20
STASHES = 3  # The newest, whose files are looked up.

_LANDED_CACHE = "landed.json"
_NOTES = (names.STATE, names.ARCHIVE, names.CHANGES)


class GitState(NamedTuple):
    branch: str = ""  # Empty on none, and in a plain folder.
    default: str = ""  # The branch that work lands on.
    ahead: int = 0
    behind: int = 0
    commits: Sequence[tuple[int, str]] = ()  # Of code since the last note, newest first: time and subject.
    more_commits: int = 0
    noted_at: str = ""  # The time of the last note's commit, for a note that has none of its own.
    operation: str = ""
    dirty: Mapping[str, str] = {}  # For each file of code that is not committed, git's letters for its state.
    is_listed: bool = True  # False where the work tree is too large for `dirty` to be found at once.
    is_in_git: bool = False
    landed: Sequence[str] = ()  # The branches of the last notes, where their work is in this one.
    unpushed: int | None = None  # The commits that no remote branch has. None where there is no such branch.
    unpushed_places: Sequence[int] = ()  # In `commits`.
    remote_branch: str = ""  # The one of this branch's name.
    stashes: Sequence[Stash] = ()

    @property
    def pushed(self) -> str:
        """In words. Empty where there is nowhere to push to."""
        if not self.unpushed:
            return "" if self.unpushed is None else _("every commit is pushed")
        if self.remote_branch:
            return _(
                "commits not pushed to {remote}: {count}", remote=self.remote_branch, count=self.unpushed
            )
        return _("commits not pushed: {count}, and no remote has this branch", count=self.unpushed)


def ask_git_state(
    project: Project, is_complete: bool
) -> Callable[[Sequence[Branch], Sequence[Json]], GitState]:
    """Starts a question to git. The answer needs the clone's branches, and the last sessions."""
    if not (repo := project.code):
        return lambda *__: GitState()
    is_listed = is_complete or not repo.is_large
    asked = ask_status(repo, []) if is_listed else lambda: Status(repo.commit_id("HEAD"), {})

    def work(branches: Sequence[Branch], sessions: Sequence[Json]) -> GitState:
        if not (status := asked()):
            return GitState()
        session, branch = (
            max(sessions, key=lambda entry: str(entry.get("at", "")), default={}),
            current_branch(repo),
        )
        found = (
            _of_history(project, repo, status.head, branches, session, stashes_on(repo, branch))
            if status.head
            else GitState()
        )
        away = [entry for entry in sessions if entry.get("branch") not in (None, "", branch)]
        if away and branch and status.head:
            found = found._replace(landed=_landed(project, repo, status.head, branches, away))
        dirty = {
            path: state.replace(".", "")
            for path, state in status.changes.items()
            if project.is_local
            or not (names.memory_name(path) or path.startswith(f"{names.SCRATCH_FOLDER}/"))
        }
        remote = (b.name for b in branches if b.is_remote and not b.target and _is_called(b, branch))
        return found._replace(
            branch=branch,
            remote_branch=min(remote, key=lambda name: not name.startswith("origin/"), default=""),
            operation=repo.operation,
            dirty=dirty,
            is_listed=is_listed,
            is_in_git=True,
        )

    return work


def _of_history(
    project: Project, repo: Repo, head: str, branches: Sequence[Branch], session: Json, stashes: list[Stash]
) -> GitState:
    """All this is fixed by some commits and the note, so it is kept by those."""
    at, note = str(session.get("at", "")), str(session.get("note", ""))
    default, remote = default_branch(branches), {branch.commit for branch in branches if branch.is_remote}
    key = (
        head,
        default and default.ref,
        default and default.commit,
        at or note[:200],
        sorted(remote),
        stashes,
    )
    if kept := read_cache(project.local, _CACHE, key):
        return (found := GitState(*kept))._replace(stashes=[Stash(*stash) for stash in found.stashes])
    from git_alltoone.git.log import code_subjects, oldest_to_bring
    from git_alltoone.git.revisions import ask_ahead_behind, ask_commits, list_commits

    is_ahead = remote and head not in remote
    asked_unpushed = ask_commits(repo, head, "--not", "--remotes") if is_ahead else list[str]
    asked_files = [ask_files(repo, stash) for stash in stashes[:STASHES]]
    counts = ask_ahead_behind(repo, head, default.commit) if default else lambda: [0, 0]
    recent, words = list_commits(repo, head, most=_LOOK_BACK), at or plain_run(note)
    # With no words to look for, it is the commit that made the memory.
    paths = (names.STATE, names.ARCHIVE, names.CHANGES) if words else (names.STATE,)
    noted, seconds = oldest_to_bring(repo, recent, words, paths)
    if noted:
        recent = list_commits(repo, head, f"^{noted}", most=_LOOK_BACK)
    lines = code_subjects(repo, recent, "" if noted else at)
    lines = [line for line in lines if not names.is_our_subject(line[2])]
    subjects, unpushed = [line[1:] for line in lines], set(asked_unpushed() or ())
    with_files = (stash._replace(files=files()) for stash, files in zip(stashes, asked_files, strict=False))
    ahead, behind = counts()
    noted_at = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds)) if noted and note else ""
    name = default.name if default else ""
    found = GitState(
        "", name, ahead, behind, subjects[:_SUBJECTS], len(subjects[_SUBJECTS:]), noted_at
    )._replace(
        unpushed=len(unpushed) if remote else None,
        unpushed_places=[at for at, line in enumerate(lines[:_SUBJECTS]) if line[0] in unpushed],
        stashes=[*with_files, *stashes[STASHES:]],
    )
    write_cache(project.local, _CACHE, found, key)
    return found


def _landed(
    project: Project, repo: Repo, head: str, branches: Sequence[Branch], sessions: Sequence[Json]
) -> list[str]:
    """The branches of those sessions whose work is here, by a merge, squash or rebase."""
    default = default_branch(branches)
    asked = [
        (name, str(at), [branch.commit for branch in branches if _is_called(branch, name)])
        for name, at in ((str(session["branch"]), session.get("at")) for session in sessions)
        if at and not (default and _is_called(default, name))
    ]

    def find() -> list[str]:
        return [name for name, at, tips in asked if _has_landed(repo, head, at, tips)]

    return list(cached(project.local, _LANDED_CACHE, (head, asked), find)) if asked else []


def _is_called(branch: Branch, name: str) -> bool:
    return name == (branch.name.partition("/")[2] if branch.is_remote else branch.name)


def _has_landed(repo: Repo, head: str, at: str, tips: Sequence[str]) -> bool:
    """A note that is not committed here only came along with the work tree."""
    if not (at.isprintable() and has_text(repo, head, at, _NOTES)):
        return False
    return not tips or any(_has_code_of(repo, head, at, tip) for tip in tips)


def _has_code_of(repo: Repo, head: str, at: str, tip: str) -> bool:
    """Somebody may have picked the memory alone. What the branch did after its note doesn't matter."""
    from git_alltoone.git.diffs import paths_changed
    from git_alltoone.git.log import commits_with_words
    from git_alltoone.git.merges import merge_base

    if not (noted := commits_with_words(repo, at, tip, f"^{head}", paths=_NOTES)):
        return True
    if not (fork := merge_base(repo, head, tip)):
        return False

    def code(commit: str) -> set[str]:
        return {path for path in paths_changed(repo, fork, commit) if not names.memory_name(path)}

    return code(noted[-1]) & code(tip) <= code(head)
