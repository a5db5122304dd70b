"""What reverts have done to change files: git's own result, had no gather ever removed one."""

import re
from collections.abc import Mapping, Sequence

from git_alltoone.model.quick_typing import NamedTuple


class Commit(NamedTuple):
    id: str
    parents: tuple[str, ...]
    message: str
    added: tuple[str, ...] = ()  # Change files, beside its first parent.
    deleted: tuple[str, ...] = ()  # But for those that it gathered.
    gathered: tuple[str, ...] = ()


class Word(NamedTuple):
    """The last one on a change file."""

    is_there: bool
    commit: str


_Files = dict[str, Word]
_NEVER_THERE = Word(False, "")


def targets(message: str) -> list[str]:
    return re.findall(r"This reverts commit ([0-9a-f]{7,64})\b", message)


def after_reverts(history: Sequence[Commit], others: Mapping[str, Mapping[str, bool]]) -> _Files:
    """For each file that a revert has touched. `history` has parents first and ends in HEAD.

    `others` says what each reverted commit that is not in it did: True for a file that it brought.
    """
    places = {commit.id: at for at, commit in enumerate(history)}
    recent = {path for commit in history for path in commit.added}
    start = {
        p: Word(is_there, "") for did in others.values() for p, is_there in did.items() if p not in recent
    }
    states: list[_Files] = []
    ancestors: list[int] = []  # A bit for each place.
    effects: list[Mapping[str, bool]] = []
    touched: set[str] = set()
    for at, commit in enumerate(history):
        parents = [places[parent] for parent in commit.parents if parent in places]
        before = files = states[parents[0]] if parents else start
        reach = ancestors[parents[0]] if parents else 0
        for parent in parents[1:]:
            shared = reach & ancestors[parent]
            base = states[shared.bit_length() - 1] if shared else start
            files, reach = _merged(base, files, states[parent]), reach | ancestors[parent]
        did: dict[str, bool] = {}
        added, deleted = set(commit.added), set(commit.deleted)
        for target in targets(commit.message):
            place = next((n for name, n in places.items() if name.startswith(target)), None)
            effect = others.get(target, {}) if place is None else effects[place] if place < at else {}
            if place is not None:  # One that had only come back after its gather is still in effect.
                deleted -= {*history[place].added} - effect.keys()
                added -= {*history[place].gathered}  # The revert of a gather lands nothing again.
            # A squash quotes the reverts within its branch, and its own files show what came of them.
            is_ancestor = not recent.intersection(effect) if place is None else reach >> place & 1
            if is_ancestor or commit.message.startswith(("Revert", "Reapply")):
                did |= {path: not is_there for path, is_there in effect.items()}
        touched.update(did)
        did |= dict.fromkeys(deleted, False) | dict.fromkeys(added, True)
        news = {p: Word(is_there, commit.id) for p, is_there in did.items() if is_there != _has(files, p)}
        states.append(files := files | news if news else files)
        ancestors.append(reach | 1 << at)
        effects.append({p: _has(files, p) for p in _differing(before, files)})
    return {path: word for path, word in states[-1].items() if path in touched and word.commit}


def _merged(base: _Files, ours: _Files, theirs: _Files) -> _Files:
    changed = (path for path in _differing(ours, theirs) if _has(ours, path) == _has(base, path))
    # What came and was reverted on their side alone is no difference to git, but a gather has kept it.
    undone = {path: word for path, word in theirs.items() if not word.is_there and path not in ours}
    return ours | undone | {path: theirs.get(path, _NEVER_THERE) for path in changed}


def _differing(one: _Files, other: _Files) -> set[str]:
    paths = () if one is other else (path for path, _ in one.items() ^ other.items())
    return {path for path in paths if _has(one, path) != _has(other, path)}


def _has(files: _Files, path: str) -> bool:
    return files.get(path, _NEVER_THERE).is_there
