"""A goal that was typed or cut by hand, and the tasks that show its rivals."""

from collections.abc import Mapping

from git_alltoone.formats.record_file import pieces_of
from git_alltoone.memory.listing import Listing, value_hash
from git_alltoone.memory.migration import first_goal
from git_alltoone.memory.recorder import Recorder, goals_of
from git_alltoone.model.changes import ADDED, REMOVED, Change
from git_alltoone.model.items import DROPPED, GOAL, GOAL_DISPUTE, REPLACED, TASK, Item, is_rival_goal
from git_alltoone.model.records import VALUE


def record_goal(recorder: Recorder, listing: Listing, lines: Mapping[str, Item]) -> None:
    goal = recorder.memory.goal
    fate = recorder.fates.live(Item(GOAL, ""))
    tasks = [line for line in lines.values() if is_rival_goal(line)]
    rivals = [task.text.removeprefix(GOAL_DISPUTE) for task in tasks]
    known, listed = (
        {record.writes[VALUE] for record in fate.records} if fate else set(),
        listing.values(GOAL, VALUE),
    )
    is_typed = (
        value_hash(goal) not in listed and (goal not in known or (len(listed) < 2 and not rivals))
        if goal
        else bool(listed)
    )
    if goal and not fate and not recorder.memory.records.fates.records:
        recorder.take(first_goal(recorder.memory, recorder.day))
    elif (is_typed or not fate) and [goal] != (goals_of(fate)[:1] or [""]):
        seen = [r for r in fate.records if r.writes[VALUE] not in rivals] if fate else []
        kept = fate and fate._replace(
            records=seen, heads={VALUE: fate.heads[VALUE]} if not rivals else {VALUE: seen}
        )
        old = goals_of(fate)[0] if goals_of(fate) else ""
        change = (
            Change(Item(GOAL, old), REPLACED if goal else REMOVED, goal)
            if old
            else Change(Item(GOAL, goal), ADDED)
        )
        recorder.write(change, kept)
    for task, rival in zip(tasks, rivals, strict=True):
        if rival not in known and not all(map(recorder.memory.records.is_reverted, pieces_of(VALUE, rival))):
            recorder.ask(Change(task, ADDED))
    for task in (Item(TASK, GOAL_DISPUTE + rival) for rival in goals_of(fate)[1:]):
        if task.key not in lines and listing.has(task):
            recorder.ask(Change(task, DROPPED))
