"""From the files to one memory: the twins are merged, hand edits become records, and the records decide."""

import re

from git_alltoone.formats.details_file import DetailsFile
from git_alltoone.formats.item_lines import has_lines
from git_alltoone.formats.lessons import read_lessons
from git_alltoone.formats.state import RESUME_LOG, TRIGGERS
from git_alltoone.memory.listing import (
    COLD,
    Listing,
    is_of_hot_files,
    lines_by_words,
    listing_of,
    seal_of,
    with_order,
)
from git_alltoone.memory.memory import QUEUED, Memory, without
from git_alltoone.memory.parsed_files import TWINS, ParsedFiles
from git_alltoone.memory.twin_order import in_one_order
from git_alltoone.merge.views import NOTHING, merge_views
from git_alltoone.model import names
from git_alltoone.model.items import (
    DECISION,
    FILE,
    FOLDED,
    GOAL,
    LESSON,
    OPEN,
    QUESTION,
    RESOLVED,
    TASK,
    TICKED,
    Item,
    Items,
    View,
    by_key,
    goal_list,
    of_kind,
)  # fmt: skip
from git_alltoone.model.quick_typing import TYPE_CHECKING, NamedTuple
from git_alltoone.records.record_set import Records
from git_alltoone.text.dates import instant

if TYPE_CHECKING:
    from git_alltoone.memory.recorder import Recorder


class Baseline(NamedTuple):
    """The last state of the files before any hand edit."""

    parsed: ParsedFiles
    exact: bool  # Its header is still in the work tree, so no git operation has changed memory since.
    goal: str = ""  # Where its twins differ on the goal: the last one that they agreed on.
    last_write: ParsedFiles | None = None  # This clone's. Whoever typed here has seen its lines.


def read_memory(parsed: ParsedFiles, today: str, baseline: Baseline | None = None) -> Memory:
    return load_edits(read_lines(parsed, today, baseline), parsed, baseline)


def read_lines(
    parsed: ParsedFiles, today: str, baseline: Baseline | None = None, keeps_twins: bool = False
) -> Memory:
    """What the files list, whatever the records say. With no baseline, the twins give their union.

    A caller that `keeps_twins` as they are must not record a move that only one of them has.
    """
    base = _agreed(baseline.parsed) if baseline else NOTHING
    if baseline and baseline.goal:
        base = base._replace(lists=base.lists | {GOAL: goal_list(baseline.goal)})
    handoff, context = parsed.handoff.view, parsed.context
    view = in_one_order(_reconcile(base, handoff, context), parsed, with_moves=not keeps_twins)
    backlog, data = parsed.backlog.view, parsed.state.data
    memory = Memory(
        header=max(parsed.headers[::-1], key=lambda header: header.version)._replace(
            project=view.header.project, chat_ref=view.header.chat_ref, source=handoff.header.source
        ),
        goal=view.goal,
        hot=(*(item for kind in TWINS if kind != GOAL for item in view.of(kind)), *handoff.of(LESSON)),
        backlog=tuple(item for kind in QUEUED for item in backlog.of(kind)),
        folded=context.of(FOLDED),
        spent=handoff.of(TICKED),
        lessons=read_lessons(parsed.texts.get(names.LESSONS, "")),
        archive=parsed.archive,
        details=DetailsFile(parsed.texts.get(names.DETAILS, "")),
        records=Records(parsed.texts.get(names.RECORDS, "")),
        log=tuple(data[RESUME_LOG]),
        triggers=tuple(data.get(TRIGGERS, ())),
        today=today,
    )
    # Ticked in the handoff and open beside it, a task has come up again.
    ticked = by_key(memory.spent).keys() & by_key(handoff.of(TASK))
    return memory._replace(spent=without(memory.spent, ticked)) if ticked else memory


def is_sealed(lines: Memory, parsed: ParsedFiles) -> bool:
    """Whether the files are just as a write left them, with nothing in dispute."""
    file = lines.records.file
    return (
        bool(file.seal)
        and file.seal == seal_of(file.body, lines, parsed.texts, file.order)
        and not _marked(parsed)
    )


def load_edits(lines: Memory, parsed: ParsedFiles, baseline: Baseline | None = None) -> Memory:
    if is_sealed(lines, parsed):
        return with_order(lines, lines.records.file.order)
    from git_alltoone.memory.settle import settled  # Sealed memory needs no more.

    recorder, orphans = record_edits(lines, parsed, baseline)
    memory = settled(recorder, is_whole=True)
    return memory._replace(
        disputes=memory.disputes._replace(orphans=orphans, guessed=tuple(recorder.guessed))
    )


def record_edits(
    lines: Memory, parsed: ParsedFiles, baseline: Baseline | None, listing: list[str] | None = None
) -> tuple["Recorder", Items]:
    """`listing` stands in for the records' own. Also gives the items whose details are orphans."""
    from git_alltoone.memory.hand_edits.lines import Typed, record_hand_edits
    from git_alltoone.memory.migration import as_listed_before, day_of, disputed_before
    from git_alltoone.memory.recorder import Recorder

    is_migration, before = not lines.records.file.lines and listing is None, None
    listing = lines.records.file.listing if listing is None else listing
    if baseline and baseline.parsed is not parsed:
        old = lines_before(baseline, lines)
        before = lines_by_words(old, old.folded_decisions()).keys() if baseline.exact else None
        if is_migration:  # The edit is told from the state before it, which is migrated first.
            migrated = load_edits(old, baseline.parsed._replace(texts=parsed.texts))
            lines, listing = lines._replace(records=migrated.records), listing_of(old)
    if not is_migration and _is_old_copy(lines):  # It never had what it lacks, and nobody typed what it has.
        own = listing_of(lines._replace(backlog=(), lessons=(), folded=(), details=DetailsFile("")))
        listing = [
            *(x for x in listing if not is_of_hot_files(x)),
            *(x for x in own if not x.startswith(COLD)),
        ]
    lines = _with_reasons(as_listed_before(lines, parsed.backlog.text, lines.records.fates))
    recorder = Recorder(lines)
    if not lines.records.fates.records:
        recorder.day = day_of(lines)
    for item in disputed_before(lines.archive) if is_migration else ():
        if item.key not in by_key(lines.hot):
            recorder.adopt_closed(item)
    missing = [name for name in (*names.COLD, names.DETAILS) if not parsed.texts.get(name, "").strip()]
    written = read_lines(baseline.last_write, "") if baseline and baseline.last_write else None
    seen = by_key((*written.hot, *written.backlog)) if written else {}
    both = without(parsed.handoff.view.of(TICKED), by_key(lines.spent))
    typed = Typed(Listing(listing), _marked(parsed), missing, before, both, seen)
    return recorder, record_hand_edits(recorder, typed)


def _is_old_copy(lines: Memory) -> bool:
    """Whether the hot files predate the last write, as after a checkout. Nobody types microseconds."""
    updated, sealed_at = lines.header.updated, lines.records.file.sealed_at
    return bool(re.search(r"\.\d{6}", updated) and sealed_at) and instant(updated) < instant(sealed_at)


def lines_before(baseline: Baseline, lines: Memory) -> Memory:
    """A baseline has only the lists."""
    old = read_lines(baseline.parsed, lines.today)
    return old._replace(archive=lines.archive, details=lines.details, records=lines.records)


def _marked(parsed: ParsedFiles) -> Items:
    """Ticks in the backlog and resolved statuses close their items. A write takes those lines out."""
    views = (parsed.questions.view, parsed.handoff.view, parsed.backlog.view)
    return (*parsed.backlog.view.of(TICKED), *(item for view in views for item in view.of(RESOLVED)))


def _with_reasons(memory: Memory) -> Memory:
    """A decision folded by hand often loses its reason, and is then no second decision."""
    if all(item.reason for item in memory.folded):
        return memory
    recorded = (fate.item for fate in memory.records.fates.all_live().values())
    known = of_kind((*recorded, *memory.folded_decisions(), *memory.hot), DECISION)
    whole = {item.text: item for item in known if item.reason}
    folded = (
        i if i.reason or i.text not in whole else i._replace(reason=whole[i.text].reason)
        for i in memory.folded
    )
    return memory._replace(folded=tuple(folded))


def _agreed(parsed: ParsedFiles) -> View:
    """What both twins said. Whatever only one of them had then counts as added, and so is kept."""
    handoff, context = parsed.handoff.view, parsed.context
    lists = {}
    for kind in TWINS:
        copies = by_key(handoff.of(kind))
        shared = [(item, copies[item.key]) for item in context.of(kind) if item.key in copies]
        lists[kind] = tuple(
            _as_one(copy, item) for item, copy in shared if kind != FILE or item.reason == copy.reason
        )
    return View(context.header, lists)


def _as_one(copy: Item, twin: Item) -> Item:
    """The table knows best where the what ends; the twin knows the date and the status."""
    detail = twin.detail if has_lines(twin.detail, copy.detail) else copy.detail + twin.detail
    return copy._replace(date=twin.date or copy.date, status=twin.status or copy.status, detail=detail)


def _reconcile(base: View, handoff: View, context: View) -> View:
    ours, theirs = {}, {}
    for kind in TWINS:
        # A section that is missing is not a list that was emptied.
        copies = by_key(handoff.lists.get(kind, base.of(kind)))
        twins = by_key(context.lists.get(kind, base.of(kind)))
        joint = {key: _as_one(copies[key], twins[key]) for key in copies.keys() & twins}
        ours[kind] = tuple(joint.get(key, item) for key, item in copies.items())
        theirs[kind] = tuple(
            joint[key]._replace(reason=item.reason) if key in joint and kind == FILE else joint.get(key, item)
            for key, item in twins.items()
        )
    return merge_views(base, View(handoff.header, ours), View(context.header, theirs))


def dated(memory: Memory, parsed: ParsedFiles) -> Memory:
    """Gives today's date to what was typed into the handoff alone, which has no dates."""
    known = by_key((*parsed.context.of(DECISION), *parsed.context.of(QUESTION)))
    hot = (
        item._replace(
            date=item.date or memory.today, status=item.status or (OPEN if item.kind == QUESTION else "")
        )
        if item.kind in (DECISION, QUESTION) and item.key not in known
        else item
        for item in memory.hot
    )
    return memory._replace(hot=tuple(hot))


def has_hand_edits(memory: Memory) -> bool:
    """That have just got their records. With no records at all, every line is new to them."""
    return memory.records.is_changed and 0 < len(memory.records.file.lines) < len(
        memory.records.fates.records
    )
