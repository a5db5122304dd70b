"""Keeping the hot files small without refusing or dropping anything: old things fold, new ones wait."""

from collections.abc import Callable, Collection, Iterator

from git_alltoone.formats.item_lines import has_lines
from git_alltoone.formats.json_text import canonical
from git_alltoone.memory.limits import Gauge, gauges
from git_alltoone.memory.memory import QUEUED, Memory, without
from git_alltoone.memory.parsed_files import ParsedFiles
from git_alltoone.memory.render import render_hot
from git_alltoone.model import names
from git_alltoone.model.items import (
    DECISION,
    DONE,
    FILE,
    FOLDED,
    LESSON,
    LOG,
    QUESTION,
    TASK,
    Closed,
    Item,
    by_key,
    of_kind,
)  # fmt: skip
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.model.records import LATER_RANKS
from git_alltoone.model.settings import Settings

SHOWN_LESSONS = 5

# Left free when an item is let in, for what comes later and can't wait: a log entry, a longer header.
_STATE_RESERVE = 160
_HANDOFF_RESERVE = 64

_GAUGES = {
    TASK: ("handoff_bytes", "handoff_lines", "state_bytes", "tasks"),
    FILE: ("handoff_bytes", "handoff_lines", "state_bytes", "files"),
    QUESTION: ("handoff_bytes", "handoff_lines", "questions_bytes"),
}

Fold = Callable[[Memory], Memory | None]


class Budget(NamedTuple):
    parsed: ParsedFiles
    settings: Settings
    lang: str

    def gauges(self, memory: Memory) -> list[Gauge]:
        return gauges(memory, render_hot(memory, self.parsed, self.lang), self.settings)

    def fold(self, memory: Memory) -> Memory:
        """Folds what is over a count, and whatever brings a file back within its size."""
        if (excess := len(of_kind(memory.hot, DECISION)) - self.settings["limits.decisions"]) > 0:
            memory = _fold_decision(memory, excess) or memory
        if (excess := len(memory.log) - self.settings["limits.log_entries"]) > 0:
            memory = _fold_log(memory, excess) or memory
        cures: dict[str, tuple[Fold, ...]] = {
            names.STATE: (_fold_log,),
            names.HANDOFF: (_fold_ticked, fold_lesson, _fold_decision),
            names.DECISIONS: (_archive_folded, _fold_decision),
        }
        over = self._oversized(memory)
        for path, folds in cures.items():
            if path in over and (cured := self._cure(memory, path, folds)):
                memory, over = cured, self._oversized(cured)
        return memory

    def refill(self, memory: Memory, kinds: Collection[str] = QUEUED, with_later: bool = True) -> Memory:
        """Moves waiting items up, in their order. One that could never fit holds up nothing."""
        for kind in (kind for kind in QUEUED if kind in kinds):
            for item in of_kind(memory.backlog, kind):
                if not with_later and memory.ranks.get(item.key, 0) >= LATER_RANKS:
                    continue
                if item.key in memory.held_back:
                    break
                if self._fits(memory, item):
                    backlog = without(memory.backlog, {item.key})
                    memory = memory._replace(hot=memory.in_order((*memory.hot, item)), backlog=backlog)
                elif not self._is_oversized(item):
                    break
        return memory

    def _is_oversized(self, item: Item) -> bool:
        limit: int = self.settings[
            "limits.questions_bytes" if item.kind == QUESTION else "limits.state_bytes"
        ]
        return len(item.line.encode()) > limit // 2

    def _fits(self, memory: Memory, item: Item) -> bool:
        count = {TASK: "limits.tasks", FILE: "limits.files"}.get(item.kind)
        if count and len(of_kind(memory.hot, item.kind)) >= self.settings[count]:
            return False
        lessons = of_kind(memory.hot, LESSON)
        trial = memory._replace(
            hot=(*without(memory.hot, by_key(lessons[:-1])), item), spent=(), log=(), backlog=(item,)
        )
        spare_rows = self.settings["limits.decisions"] - len(of_kind(memory.hot, DECISION))
        reserves = {
            "state_bytes": _STATE_RESERVE,
            "handoff_bytes": _HANDOFF_RESERVE,
            "handoff_lines": min(max(spare_rows, 0), 5) + (not lessons),
        }
        return all(
            gauge.used + reserves.get(gauge.name, 0) <= gauge.limit
            for gauge in self.gauges(trial)
            if gauge.name in _GAUGES[item.kind]
        )

    def _oversized(self, memory: Memory) -> set[str]:
        return {g.path for g in self.gauges(memory) if g.is_over and g.unit in ("bytes", "lines")}

    def _cure(self, memory: Memory, path: str, folds: tuple[Fold, ...]) -> Memory | None:
        """None where folding everything would still not do, since then it would only hide things."""
        steps = list(_steps(memory, folds))
        if not steps or path in self._oversized(steps[-1]):
            return None
        low, high = 0, len(steps) - 1
        while low < high:
            middle = (low + high) // 2
            low, high = (middle + 1, high) if path in self._oversized(steps[middle]) else (low, middle)
        return steps[low]


def language(parsed: ParsedFiles, settings: Settings) -> str:
    return parsed.handoff.lang if settings["lang"] == "auto" else str(settings["lang"])


def fold_lesson(memory: Memory) -> Memory | None:
    if not (shown := of_kind(memory.hot, LESSON)):
        return None
    leaving = by_key(shown[at] for at in _next_out([item.text for item in shown]))
    stored = by_key(memory.lessons)
    for key, lesson in leaving.items():  # What was typed under the handoff's copy goes with it.
        known = stored.setdefault(key, lesson)
        if not has_lines(known.detail, lesson.detail):
            stored[key] = known._replace(detail=known.detail + lesson.detail)
    return memory._replace(hot=without(memory.hot, leaving), lessons=tuple(stored.values()))


def _steps(memory: Memory, folds: tuple[Fold, ...]) -> Iterator[Memory]:
    while step := next(filter(None, (fold(memory) for fold in folds)), None):
        yield (memory := step)


def _stride(length: int) -> int:
    """One at a time, but a pasted list of thousands goes in batches, or folding would be quadratic."""
    return 1 if length < 100 else length // 8


def _next_out(texts: list[str]) -> list[int]:
    """The oldest, unless a giant would push all the others out ahead of it."""
    return sorted(range(len(texts)), key=lambda at: len(texts[at].encode()) <= 1000)[: _stride(len(texts))]


def _fold_ticked(memory: Memory) -> Memory | None:
    if not memory.spent:
        return None
    count, listed = _stride(len(memory.spent)), by_key((*memory.hot, *memory.backlog))
    unrecorded = (
        task
        for task in without(memory.spent[:count], listed)
        if not any(has_lines(entry.item.detail, task.detail) for entry in memory.archive.about(task))
    )
    archive = memory.archive.with_changes(add=[Closed(task, DONE, memory.today) for task in unrecorded])
    return memory._replace(spent=memory.spent[count:], archive=archive)


def _fold_log(memory: Memory, oldest: int = 0) -> Memory | None:
    if not (texts := [canonical(entry) for entry in memory.log]):
        return None
    leaving = dict.fromkeys(range(oldest) or _next_out(texts))
    entries = [Closed(Item(LOG, texts[at]), FOLDED, memory.today) for at in leaving]
    log = tuple(entry for at, entry in enumerate(memory.log) if at not in leaving)
    return memory._replace(log=log, archive=memory.archive.with_changes(add=entries))


def _fold_decision(memory: Memory, oldest: int = 0) -> Memory | None:
    if not (active := memory.by_day(of_kind(memory.hot, DECISION))):
        return None
    leaving = by_key(active[:oldest] or (active[at] for at in _next_out([item.line for item in active])))
    folded = tuple(by_key((*memory.folded, *leaving.values())).values())
    return memory._replace(hot=without(memory.hot, leaving), folded=folded)


def _archive_folded(memory: Memory) -> Memory | None:
    if not memory.folded:
        return None
    leaving = by_key(memory.by_day(memory.folded)[: _stride(len(memory.folded))])
    archive = memory.archive.with_changes(
        add=[
            Closed(decision, FOLDED, decision.date or memory.today)
            for decision in leaving.values()
            if all(entry.state != FOLDED for entry in memory.archive.about(decision))
        ]
    )
    return memory._replace(folded=without(memory.folded, leaving), archive=archive)
