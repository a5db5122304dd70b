"""Whether a sentence was written before a commit took away what it names.

It was if memory had it in a commit that knew nothing of the removal. Failing that, its date decides.
"""

import re
from collections.abc import Sequence

from git_alltoone.disk.cache import read_cache, write_cache
from git_alltoone.git.log import commits_with_trailer
from git_alltoone.git.removals import memory_lines
from git_alltoone.git.repo import Repo
from git_alltoone.git.revisions import aware_of, unaware_of
from git_alltoone.model.digest import digest
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.project.local_place import CODE_TRAILER
from git_alltoone.project.project import Project
from git_alltoone.text.dates import iso_date, seconds
from git_alltoone.text.mentions import bare

_WALKS = 10  # In a quick look: the commits for which other branches are searched too.
_BRANCHES = 20  # For each of those.
_LOCAL_COMMITS = 500
_KEPT = 5000
_DAY = 86_400


class Mention(NamedTuple):
    line: str
    name: str
    date: str
    commit: str  # That took the name away.
    time: int

    @property
    def key(self) -> str:
        return digest(f"{self.commit} {self.date} {self.line}".encode(errors="replace"), size=8)


def written_before(
    project: Project, repo: Repo, head: str, mentions: Sequence[Mention], thorough: bool
) -> set[Mention]:
    kept = (read_cache(project.local, "stale/order") or {}) if mentions else {}
    if unknown := [mention for mention in mentions if mention.key not in kept]:
        verdicts = (
            _judge_local(project.repo, repo, unknown)
            if project.is_local and project.repo
            else _judge(repo, head, unknown, thorough)
        )
        kept |= {mention.key: was for mention, was in verdicts.items()}
        write_cache(project.local, "stale/order", dict(list(kept.items())[-_KEPT:]))
    return {mention for mention in mentions if kept.get(mention.key)}


def _judge(repo: Repo, head: str, mentions: list[Mention], thorough: bool) -> dict[Mention, bool]:
    """Leaves out those that there was no time for."""
    commits = list(dict.fromkeys(mention.commit for mention in mentions))
    texts = _memory_at(repo, [commit + end for commit in commits for end in ("^", "")], mentions)
    verdicts = {}
    for mention in mentions:
        line = bare(mention.line)
        # What was recorded in the very commit may well tell of the change, whatever its date.
        if (was := line in texts[f"{mention.commit}^"]) or line in texts[mention.commit]:
            verdicts[mention] = was
        elif _latest(mention.date) < mention.time:
            verdicts[mention] = True
    rest = [mention for mention in mentions if mention not in verdicts]
    commits = list(dict.fromkeys(mention.commit for mention in rest))[: None if thorough else _WALKS]
    tips = {commit: unaware_of(repo, commit, head)[:_BRANCHES] for commit in commits}
    texts = _memory_at(repo, list({tip for found in tips.values() for tip in found}), rest)
    return verdicts | {
        mention: any(bare(mention.line) in texts[tip] for tip in tips[mention.commit])
        for mention in rest
        if mention.commit in tips
    }


def _judge_local(own: Repo, code: Repo, mentions: list[Mention]) -> dict[Mention, bool]:
    """Each commit of a local memory names the commit that the code was at."""
    commits = commits_with_trailer(own, CODE_TRAILER, _LOCAL_COMMITS)
    heads, last_unaware = list({head for __, head in commits}), {}
    for removal in {mention.commit for mention in mentions}:
        aware = aware_of(code, removal, heads)
        last_unaware[removal] = next((commit for commit, head in commits if head not in aware), "")
    texts = _memory_at(own, list(filter(None, set(last_unaware.values()))), mentions)
    return {
        one: bare(one.line) in texts.get(last_unaware[one.commit], "") or _latest(one.date) < one.time
        for one in mentions
    }


def _memory_at(repo: Repo, revisions: list[str], mentions: list[Mention]) -> dict[str, str]:
    pieces = {max(re.findall(r"[^\W_]*", mention.name), key=len) for mention in mentions}
    found = memory_lines(repo, revisions, pieces)
    return {revision: bare("".join(lines)) for revision, lines in found.items()}


def _latest(date: str) -> float:
    """The last moment that a date may mean, in any zone."""
    date = date if ":" in date else iso_date(date)
    if (start := seconds(date, is_local=True)) is None:
        return float("inf")
    return start + (
        1 if len(date) > 16 else _DAY if ":" in date else 2 * _DAY if len(date) > 7 else 32 * _DAY
    )
