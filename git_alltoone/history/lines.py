"""The commits that made some lines what they are, past formatting, renames and moves."""

import os
import re
import unicodedata
from collections.abc import Collection
from functools import cache, partial

from git_alltoone.git import blame
from git_alltoone.git.blame import FileAt, Touch
from git_alltoone.git.commit_texts import RawCommit, cut_off, walk
from git_alltoone.git.repo import Repo, repo_around
from git_alltoone.history.line_origins import has_same_words, moved_from, origins
from git_alltoone.history.log import SHALLOW
from git_alltoone.locale import _
from git_alltoone.model.errors import Refusal
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.past.commit_text import passage_of
from git_alltoone.past.passage import visible
from git_alltoone.project.project import Project
from git_alltoone.text.cleaning import quoted
from git_alltoone.text.secrets import mask

MOST_COMMITS = 10
_MOST_BLAMES = 40
_MOST_BYTES = 20_000_000
_WRONG_CLOCK = 30 * 86_400  # Seconds by which a merge may seem older than what it merged.
_PLACE = r"(?s)(.+?):(\d{1,12})(?:[-–,](\d{1,12})|:\d+)?:?"  # A compiler adds the column.
_SAYS_FORMATTING = (
    r"(?i)\b(?:re)?(?:format|sort|order)|isort|prettier|fmt\b|alphabet|формат|сортир|格式化|排序"
)


class Place(NamedTuple):
    path: str  # Absolute.
    first: int
    last: int


class Message(NamedTuple):
    commit: str
    author: str
    day: str
    text: str


class Shaping(NamedTuple):
    message: Message
    path: str  # The file's name then.
    merge: Message | None  # The one that brought it in, if that carries a description.


class LineHistory(NamedTuple):
    path: str  # From the top of its repository.
    first: int
    last: int
    commits: list[Shaping]  # The newest first.
    uncommitted: list[int]
    missing: list[str]  # What can't be told, and why.


def place_in(project: Project, text: str, start: str) -> Place | None:
    """None unless the text is PATH:LINE, of a file that is or was. PATH is from `start`, or the top."""
    if "\0" in text or not (found := re.fullmatch(_PLACE, text.strip())):
        return None
    spellings = (found[1], found[1].replace("\\", "/"), unicodedata.normalize("NFC", found[1]))
    paths = [os.path.join(folder, typed) for folder in (start, project.code_root) for typed in spellings]
    paths = list(dict.fromkeys(map(os.path.realpath, paths)))
    repo = project.code.top if project.code else project.enclosing
    top = os.path.join(repo.root if repo else project.root, "")
    path = next(filter(os.path.isfile, paths), "")
    if path and not path.startswith(top):
        message = _("{typed} is no file or folder below {folder}", typed=quoted(found[1]), folder=top)
        raise Refusal(message, _("give a path inside it"))
    if not path and repo and (head := repo.head()):
        gone = (path for path in paths if path.startswith(top) and not os.path.lexists(path))
        path = next((path for path in gone if _was_a_file(repo, head, _inside(repo, path))), "")
    first, last = sorted((int(found[2]), int(found[3] or found[2])))
    return Place(path, first, last) if path else None


def history_of(place: Place) -> LineHistory:
    if not (repo := repo_around(os.path.dirname(place.path))):  # A submodule has its own.
        return LineHistory(
            os.path.basename(place.path), *place[1:], [], [], [_("this folder has no git history")]
        )
    path, head, missing = _inside(repo, place.path), repo.head(), []
    start = FileAt(head, path)
    if head and not blame.has_file(repo, start):
        start = FileAt(head, blame.staged_from(repo, head, path))
    committed = blame.content(repo, start) if head and start.path else b""
    if os.path.isfile(place.path):
        data = _read(place.path, path)
    elif start.path:
        data = committed or b""
        missing.append(_("the work tree lacks this file, so the line numbers are those of HEAD"))
    else:
        commit = blame.last_to_touch(repo, head, path)[:10]
        message = _("{path} was deleted or renamed in {commit}", path=quoted(path), commit=commit)
        raise Refusal(message, _("to see how: git show --stat {commit}", commit=commit))
    if committed is None:
        return LineHistory(path, *place[1:], [], [], [_lacks_objects()])
    lines, span = _lines(data), _span(place, path, data)
    wanted = [at for at in span if lines[at].strip()] or list(span)
    found = origins(_lines(committed), lines, set(wanted))
    tracer = _Tracer(repo)
    tracer.follow(start, {line for origin in found.values() for line in origin.lines})
    commits = tracer.shapings(head)
    uncommitted = [at + 1 for at in wanted if found[at].is_changed]
    return LineHistory(path, place.first, span.stop, commits, uncommitted, [*missing, *tracer.missing])


class _Tracer:
    """Goes back from the newest commit, one change of the lines at a time."""

    def __init__(self, repo: Repo) -> None:
        self.missing: dict[str, None] = {}
        self._repo, self._blames = repo, 0
        self._ignored, self._cut_off = blame.ignored_revisions(repo), set(cut_off(repo))
        self._waiting: dict[Touch, set[int]] = {}
        self._content = cache(partial(blame.content, repo))
        self._commit = cache(self._read_commit)

    def follow(self, file: FileAt, lines: set[int]) -> None:
        if not lines:
            return
        self._blames += 1
        found = blame.blame(self._repo, file, lines)
        for touch, line in found.values():
            self._waiting.setdefault(touch, set()).add(line)
        if len(found) < len(lines):
            self.missing[_lacks_objects()] = None

    def shapings(self, head: str) -> list[Shaping]:
        paths: dict[str, str] = {}
        while self._waiting and len(paths) < MOST_COMMITS and self._blames < _MOST_BLAMES:
            touch = max(self._waiting, key=lambda touch: self._commit(touch.file.commit).time)
            if self._is_shaped_by(touch, self._waiting.pop(touch)):
                paths.setdefault(*touch.file)
        if self._waiting:
            self.missing[_("older commits are left out; ask about fewer lines, or use git log -L")] = None
        if not paths:
            return []
        since = min(self._commit(commit).time for commit in paths) - _WRONG_CLOCK
        parents = blame.ancestry(self._repo, head, since)
        order = {commit: at for at, commit in enumerate(parents)}
        return [
            Shaping(
                self._message(commit),
                paths[commit],
                self._description(commit, _merges(parents, head, commit)),
            )
            for commit in sorted(paths, key=lambda commit: order.get(commit, len(order)))
        ]

    def _is_shaped_by(self, touch: Touch, lines: set[int]) -> bool:
        """Also follows the lines to where they were before it."""
        commit = touch.file.commit
        if commit in self._cut_off:  # It seems to add every line.
            self.missing[_("it was there by {id}, but {shallow}", id=commit[:10], shallow=_(SHALLOW))] = None
            return False
        before = self._content(touch.before) if touch.before else b""
        after = self._content(touch.file)
        if before is None or after is None:
            self.missing[_lacks_objects()] = None
            return True
        old, new = _lines(before), _lines(after)
        # A swap of two arguments is a fix, unless its author calls it sorting.
        says_so = re.search(_SAYS_FORMATTING, self._commit(commit).message.partition("\n")[0])
        is_ignored = commit.startswith(self._ignored) or bool(says_so and has_same_words(old, new))
        found = origins(old, new, lines, is_ignored)
        if touch.before:
            self.follow(touch.before, {line for origin in found.values() for line in origin.lines})
        moved = self._follow_moves(commit, new, [line for line in lines if not found[line].lines])
        return any(origin.is_changed for line, origin in found.items() if line not in moved)

    def _follow_moves(self, commit: str, new: list[str], lines: list[int]) -> Collection[int]:
        """Git misses a short piece of a file that was split, and one that was requoted on its way."""
        if not (lines and len(parents := self._commit(commit).parents) == 1):
            return ()
        moved = moved_from(blame.removed_lines(self._repo, commit, parents[0]), new, lines)
        for path in dict(moved.values()):
            self.follow(FileAt(parents[0], path), {at for source, at in moved.values() if source == path})
        # What is too short to be known goes with the rest.
        return (
            lines if moved and all(line in moved or len(new[line].strip()) < 4 for line in lines) else moved
        )

    def _description(self, commit: str, merges: list[str]) -> Message | None:
        """A merge often only repeats its one commit."""
        own = self._message(commit).text
        described = (self._message(merge) for merge in merges if passage_of(self._commit(merge)))
        return next((merge for merge in described if merge.text not in own), None)

    def _message(self, commit: str) -> Message:
        """A bot's commit is noise in a search, but it made the line all the same."""
        raw = self._commit(commit)
        passage = passage_of(raw)
        text = passage.text if passage else mask(visible(raw.message.strip().partition("\n")[0]))[:500]
        return Message(commit, mask(visible(raw.author.rpartition(" <")[0])), raw.day, text)

    def _read_commit(self, commit: str) -> RawCommit:
        return (walk(self._repo, [commit], 1) or [RawCommit(commit, (), 0, "", "", "")])[0]


def _merges(parents: dict[str, list[str]], head: str, commit: str) -> list[str]:
    """Those that brought the commit in on its way to `head`, the earliest first."""
    having, merges, at = {commit}, [], head
    for child in reversed(parents):
        if not having.isdisjoint(parents[child]):
            having.add(child)
    while at != commit and at in having:
        parent = next(parent for parent in parents[at] if parent in having)
        merges += [at] if parent != parents[at][0] else []
        at = parent
    return merges[::-1]


def _span(place: Place, path: str, data: bytes) -> range:
    if b"\0" in data[:8000]:
        message = _("{path} is binary, so it has no lines", path=quoted(path))
        raise Refusal(message, _("see its commits with git log"))
    count = len(_lines(data))
    if not 1 <= place.first <= count:
        message = _("{path} has no line {line}", path=quoted(path), line=place.first)
        raise Refusal(message, _("give one from 1 to {count}", count=count) if count else _("it is empty"))
    return range(place.first - 1, min(place.last, count))


def _read(place: str, path: str) -> bytes:
    if os.path.getsize(place) > _MOST_BYTES:
        raise Refusal(_("{path} is too large to trace", path=quoted(path)), _("see its commits with git log"))
    with open(place, "rb") as file:
        return file.read()


def _lines(data: bytes) -> list[str]:
    """As git counts them."""
    return data.decode("utf-8-sig", "surrogateescape").removesuffix("\n").split("\n") if data else []


def _inside(repo: Repo, path: str) -> str:
    return os.path.relpath(path, repo.root).replace(os.sep, "/")


def _was_a_file(repo: Repo, head: str, path: str) -> bool:
    if blame.has_file(repo, FileAt(head, path)):
        return True
    # The search may walk all of history, so a bare word such as "port" is spared it.
    commit = blame.last_to_touch(repo, head, path) if re.search("[./]", path) else ""
    return bool(commit) and blame.has_file(repo, FileAt(f"{commit}^", path))


def _lacks_objects() -> str:
    return _(
        "this clone lacks older versions of the file, and nothing was fetched; git blame on it fetches them"
    )
