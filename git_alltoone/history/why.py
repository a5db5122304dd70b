"""Why something was decided: the reason, what it replaced, and the commit and code that came with it."""

import re
from collections.abc import Iterable

from git_alltoone.git.history import History, open_history
from git_alltoone.git.objects import Commit, Missing
from git_alltoone.history.log import SHALLOW, Version, commit_json, versions
from git_alltoone.locale import _
from git_alltoone.memory.details import AllDetails
from git_alltoone.memory.memory import Memory
from git_alltoone.model import names
from git_alltoone.model.changes import ADDED, REMOVED
from git_alltoone.model.errors import Refusal
from git_alltoone.model.items import DECISION, REOPENED, Item
from git_alltoone.model.quick_typing import TYPE_CHECKING, NamedTuple
from git_alltoone.project.file_mentions import Naming
from git_alltoone.project.project import Project
from git_alltoone.project.reading import read
from git_alltoone.text.cleaning import quoted
from git_alltoone.text.fragments import has_fragment
from git_alltoone.text.secrets import mask
from git_alltoone.text.terms import stem, terms, words
from git_alltoone.text.word_lists import FILLERS

if TYPE_CHECKING:
    from git_alltoone.past.past import ChangeFiles
    from git_alltoone.past.quotes import Quote

IN_FORCE = "in force"
MOST_MATCHES = 5
_MOST_CODE_COMMITS = 50
_MOST_FILES = 20  # A commit of more is about many things.
_MOST_NAMED = 500  # Of one commit's files, which are read to see what they define.
_ANY_WORK = (
    "use add fix make move switch update keep remove change new file code test all only"
    " использовать используем добавить исправить сделать перейти обновить убрать файл код тест"
)
_ANY_WORK_ZH = "使用|采用|改用|添加|修复|更新|删除|文件|代码|测试"


class Decision(NamedTuple):
    item: Item
    state: str = IN_FORCE  # Or how it ended.
    ended: str = ""  # The date.
    successors: tuple[str, ...] = ()  # The lines of those that took its place. Two clones may each give one.
    rejected: tuple[str, ...] = ()


class Reason(NamedTuple):
    decision: Decision
    replaced: tuple[Decision, ...]  # Newest first.
    replaced_by: tuple[Decision, ...]  # Oldest first.
    version: Version | None = None  # The one that recorded it.
    files: tuple[str, ...] = ()  # The code that came with it.
    # Where memory had a commit of its own: the earlier commits that `files` is of.
    code_commits: tuple[Commit, ...] = ()
    missing: str = ""  # Why there is no commit, or what history the clone lacks.


class Why(NamedTuple):
    reasons: list[Reason]
    commits: "list[Quote]"  # Where no decision has all the words.


def why(project: Project, text: str, waiting: "ChangeFiles | None" = None) -> Why:
    reasons, gap = _reasons(project, text)
    if any(_has_all_words(reason.decision, text) for reason in reasons):
        return Why(reasons, [])
    from git_alltoone.past.past import FOR_A_PROGRAM, Past  # A recorded decision needs no index.

    with Past(project, False, waiting or FOR_A_PROGRAM) as past:
        if (commits := past.look_up(text).commits[:MOST_MATCHES]) or reasons:
            return Why(reasons, commits)
        gap = "; ".join(filter(None, (gap, past.gap and _("left out: {problem}", problem=past.gap))))
    message = "; ".join(
        filter(None, (_("no decision matches {text}, nor does a commit", text=quoted(text)), gap))
    )
    raise Refusal(message, _("try other words, or see the decisions in force with: git alltoone resume"))


def why_json(found: Why) -> dict[str, object]:
    commits = [
        {"commit": commit.id, "date": commit.day, "message": commit.text, "reverted_by": revert}
        for quote in found.commits
        for commit, revert in quote.with_reverts()
    ]
    return {"decisions": list(map(reason_json, found.reasons)), "commits": commits}


def _reasons(project: Project, text: str) -> tuple[list[Reason], str]:
    """The best matches, those in force first, and what history the clone lacks."""
    known = _decisions(read(project).memory)
    found = _matching(known.values(), text)
    head = project.repo.commit_id("HEAD") if project.repo else ""
    if not (project.repo and head):
        gap = _("it is not committed yet") if project.repo else _("this folder has no git history")
        reasons = [_reason(known, decision)._replace(missing=gap) for decision in found]
        return reasons, ""
    with open_history(project.repo) as history:
        origins, forgotten, gap = _search(history, head, {decision.item.key for decision in found})
        naming = Naming(project)
        found = found or _matching((d for key, d in forgotten.items() if key not in known), text)
        reasons = [
            _with_origin(
                history, naming, _reason(forgotten | known, decision), origins.get(decision.item.key), gap
            )
            for decision in found
        ]
    return reasons, gap


def chains(project: Project) -> list[list[Decision]]:
    """Each decision that replaced others, followed by those, newest first."""
    known = _decisions(read(project).memory)
    before = _predecessors(known)
    last = (d for key, d in known.items() if key in before and not _next(known, d))
    return [[decision, *_replaced(before, decision)] for decision in last]


def reason_json(reason: Reason) -> dict[str, object]:
    version = reason.version
    return decision_json(reason.decision) | {
        "replaced": list(map(decision_json, reason.replaced)),
        "replaced_by": list(map(decision_json, reason.replaced_by)),
        "recorded": version
        and commit_json(version.commit) | {"version": version.number, "chat": version.chat},
        "files": list(reason.files),
        "code_commits": list(map(commit_json, reason.code_commits)),
        "missing": reason.missing,
    }


def decision_json(decision: Decision) -> dict[str, object]:
    item = decision.item
    texts = {"what": item.text, "why": item.reason, "date": item.date, "detail": item.detail.strip()}
    masked = {key: mask(text) for key, text in texts.items()}
    return {
        "id": item.id,
        **masked,
        "state": decision.state,
        "ended": decision.ended,
        "rejected": list(map(mask, decision.rejected)),
    }


def _decisions(memory: Memory) -> dict[str, Decision]:
    """Those in force and then those that ended, each newest first."""
    known = {item.key: Decision(item) for item in reversed(memory.live(DECISION))}
    for entry in reversed(memory.archive.entries()):
        if entry.item.kind == DECISION and entry.ended:
            one = known.setdefault(entry.item.key, Decision(entry.item, entry.state, entry.date))
            if one.state != IN_FORCE and entry.successor not in ("", *one.successors):
                known[entry.item.key] = one._replace(successors=(entry.successor, *one.successors))
    all_details = AllDetails(memory)
    return {key: one._replace(rejected=all_details.of(one.item).rejected) for key, one in known.items()}


def _matching(decisions: Iterable[Decision], text: str) -> list[Decision]:
    """By id or by a fragment; failing that, by the most words in common, in any of their forms."""
    listed, folded = list(decisions), text.strip().casefold()
    exact = [d for d in listed if folded in (d.item.id, d.item.text.casefold())]
    exact += [d for d in listed if has_fragment(d.item.text, folded)]
    exact += [d for d in listed if has_fragment(" ".join((d.item.line, d.item.detail, *d.rejected)), folded)]
    if not exact:
        asked = {stem(word) for word in words(text) if word not in FILLERS}
        shared = [len(asked.intersection(terms(d.item.line))) for d in listed]
        best = max(shared, default=0)
        exact = [
            d for d, count in zip(listed, shared, strict=True) if count == best > 0 and 3 * best >= len(asked)
        ]
    return list(dict.fromkeys(exact))[:MOST_MATCHES]


def _has_all_words(decision: Decision, text: str) -> bool:
    whole = " ".join((decision.item.id, decision.item.line, decision.item.detail, *decision.rejected))
    asked = {stem(word) for word in words(text) if word not in FILLERS}
    return has_fragment(whole, text.strip().casefold()) or asked.issubset(terms(whole))


def _search(
    history: History, head: str, wanted: set[str]
) -> tuple[dict[str, Version], dict[str, Decision], str]:
    """Where decisions were recorded, those that were deleted with no trace, and what history is missing."""
    origins: dict[str, Version] = {}
    forgotten: dict[str, Decision] = {}
    gap = ""
    for version in versions(history, head):
        gap = version.missing or gap
        for change in (change for change in version.changes if change.item.kind == DECISION):
            if change.did in (ADDED, REOPENED):
                origins.setdefault(change.item.key, version)
            elif change.did == REMOVED or change.item.key not in origins:
                day = version.commit.time.date().isoformat()
                successors = (change.successor,) if change.successor else ()
                forgotten.setdefault(change.item.key, Decision(change.item, change.did, day, successors))
        if wanted and wanted <= origins.keys():
            break
    return origins, forgotten, gap


def _reason(known: dict[str, Decision], decision: Decision) -> Reason:
    later = [decision]
    for link in later:
        later += [successor for successor in _next(known, link) if successor not in later]
    return Reason(decision, _replaced(_predecessors(known), decision), tuple(later[1:]))


def _next(known: dict[str, Decision], decision: Decision) -> list[Decision]:
    return [known[key] for key in map(_key, decision.successors) if key in known]


def _predecessors(known: dict[str, Decision]) -> dict[str, list[Decision]]:
    before: dict[str, list[Decision]] = {}
    for decision in known.values():
        for successor in decision.successors:
            before.setdefault(_key(successor), []).append(decision)
    return before


def _replaced(before: dict[str, list[Decision]], decision: Decision) -> tuple[Decision, ...]:
    chain = [decision]
    for link in chain:
        chain += [older for older in before.get(link.item.key, ()) if older not in chain]
    return tuple(chain[1:])


def _with_origin(
    history: History, naming: Naming, reason: Reason, version: Version | None, gap: str
) -> Reason:
    if version is None:
        return reason._replace(missing=gap or _("it is not committed yet"))
    if version.commit.is_cut_off:
        return reason._replace(
            missing=_("it was there by {id}, but {shallow}", id=version.commit.id[:10], shallow=_(SHALLOW))
        )
    reason = reason._replace(version=version)
    try:
        if own := _code_of(history, version.commit):
            is_small = len(own) <= _MOST_FILES
            return reason._replace(files=own if is_small else _named(naming, reason.decision, own))
        found = {
            commit: files
            for commit in _code_before(history, version.commit)
            if (files := _tied(naming, reason.decision, commit, _code_of(history, commit)))
        }
        return reason._replace(files=tuple(sorted(set().union(*found.values()))), code_commits=tuple(found))
    except Missing as error:
        return reason._replace(missing=f"{error.message}; {error.fix}")


def _tied(naming: Naming, decision: Decision, commit: Commit, files: tuple[str, ...]) -> tuple[str, ...]:
    """Coming before the decision is no evidence. The subject must speak of it, or it must name the file."""
    ours, theirs = (_telling_words(text) for text in (decision.item.text, commit.subject))
    shared = len(ours & theirs)
    is_its_own = (
        decision.item.id in commit.subject
        or 2 * shared > len(ours)
        or (shared > 1 and 3 * shared >= len(ours))
    )
    return files if is_its_own and len(files) <= _MOST_FILES else _named(naming, decision, files)


def _telling_words(text: str) -> set[str]:
    """One Chinese character tells too little."""
    telling = (word for word in words(re.sub(_ANY_WORK_ZH, " ", text)) if word not in FILLERS and word[1:])
    return set(map(stem, telling)) - set(terms(_ANY_WORK))


def _named(naming: Naming, decision: Decision, files: tuple[str, ...]) -> tuple[str, ...]:
    text = "\n".join((decision.item.line, decision.item.detail))
    return tuple(path for path in files[:_MOST_NAMED] if naming.names(text, path))


def _code_of(history: History, commit: Commit) -> tuple[str, ...]:
    paths = history.changed_paths("".join(commit.parents[:1]), commit.id)
    return tuple(path for path in paths if not names.memory_name(path))


def _code_before(history: History, commit: Commit) -> tuple[Commit, ...]:
    """What a merge brought in is somebody else's work."""
    found: list[Commit] = []
    while commit.parents and len(found) < _MOST_CODE_COMMITS:
        commit = history.commit(commit.parents[0])
        if commit.is_cut_off or history.changes_memory(commit):
            break
        if len(commit.parents) < 2:
            found.append(commit)
    return tuple(found)


def _key(line: str) -> str:
    return Item(DECISION, line).key
