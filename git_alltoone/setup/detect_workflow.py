"""Telling from recent history that a project's branches land through a hosting site."""

import re
from collections.abc import Sequence

from git_alltoone.git.branches import ask_branches, trunks
from git_alltoone.git.log import messages_with_addresses
from git_alltoone.git.remotes import remote_names
from git_alltoone.git.repo import Repo
from git_alltoone.model.quick_typing import NamedTuple

_RECENT = 50  # Commits.

# What only a site or its merge bot writes.
_SUBJECT = re.compile(
    r"Merge pull request (#\d|'.*' \(#\d)"  # GitHub, Bitbucket Server; Gitea, Forgejo.
    r"|Merge (remote-tracking )?branch '[^']+' into '[^']+'$"  # GitLab. Git doesn't quote the target.
    r"|.*\(pull request #\d+\)$|Pull request #\d+: "  # Bitbucket.
    r"|Merged? (PR|pull request) \d+"  # Azure DevOps.
    r"|(Auto merge|Rollup merge) of #\d|Merge #\d|!\d+ "  # Bors; Gitee.
)
_TRAILER = re.compile(
    r"(?m)^(See merge request \S*!\d|(Reviewed-on|PR-URL|Pull-Request): \S*\d"
    r"|Part-of: \S*/merge_requests/\d|Merged in \S+ \(pull request #\d|Merge-request: \S)"
)
_NUMBERED = re.compile(r"\([#!]\d+\)$")  # A squash, or a person who names an issue.
_SITE = re.compile(r"(commits-)?noreply@(git(hub|lab|ea|ee)|codeberg|bitbucket)\.\w+|gitea@fake\.local")
_IN_THE_BROWSER = re.compile(
    r"(Create|Update|Delete|Rename) \S+( to \S+)?|Add files via upload|Initial commit"
)
_UPDATER = re.compile(r"dependabot|renovate", re.IGNORECASE)  # Their branches never hold memory.


class Commit(NamedTuple):
    id: str
    author: str  # Addresses, both.
    committer: str
    message: str


def landed_by_a_site(repo: Repo) -> str:
    """The id of a recent commit that shows it, here or on the default branch. Empty if none does."""
    tips = [branch.commit for branch in trunks(ask_branches(repo)())]
    log = messages_with_addresses(repo, "HEAD", *tips, most=_RECENT)
    return evidence([Commit(*entry) for entry in log], has_remote=bool(remote_names(repo)))


def evidence(commits: Sequence[Commit], has_remote: bool) -> str:
    """A site's own words are enough. What a person could leave too has to be a habit."""
    hints = []
    for commit in commits:
        subject = commit.message.partition("\n")[0].strip()
        if _UPDATER.search(commit.author) or _UPDATER.search(subject.partition(" from ")[2]):
            continue
        by_site, is_numbered = _SITE.fullmatch(commit.committer), _NUMBERED.search(subject)
        if _SUBJECT.match(subject) or _TRAILER.search(commit.message) or (by_site and is_numbered):
            return commit.id
        # The rebase button leaves no words, only a committer who is not the author.
        is_replayed = has_remote and commit.committer.lower() != commit.author.lower()
        if is_numbered or (not _IN_THE_BROWSER.fullmatch(subject) if by_site else is_replayed):
            hints.append(commit.id)
    return hints[0] if len(hints) > 1 or (hints and len(commits) <= 3) else ""
