"""The tasks as this agent should see them, with what the other agents have started and closed."""

import time
from collections.abc import Callable

from git_alltoone.formats.details_file import read_claim
from git_alltoone.formats.shared_claims import SharedClaim
from git_alltoone.git.branches import Branch, ask_branches, current_branch, trunks
from git_alltoone.git.work_trees import work_trees
from git_alltoone.memory.details import AllDetails
from git_alltoone.memory.memory import Memory
from git_alltoone.memory.task_board import Board, board_of, keys_here, with_left
from git_alltoone.model.changes import ADDED
from git_alltoone.model.claims import STARTED, Activity, Claim
from git_alltoone.model.items import DECISION, DONE, DROPPED, TASK, Item
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.model.settings import CLAIMS_AT, REMOTE
from git_alltoone.project.project import Project
from git_alltoone.saving.claims import Register, as_claim, held_here, read_register
from git_alltoone.tasks.branch_activity import news
from git_alltoone.tasks.other_branches import OtherBranches

_PATIENCE = 4.0  # Seconds, for branches that were never looked at.


class Others(NamedTuple):
    clone: str = ""  # This clone's id.
    claims: tuple[Claim, ...] = ()  # In this clone, this agent's among them.
    activities: tuple[Activity, ...] = ()
    branches: tuple[Branch, ...] = ()
    lapse: float = 0  # The time before which a sign of activity is too old.
    homes: tuple[
        str, ...
    ] = ()  # Where the user keeps memory: the default branch, and the clone's own folder.
    remote: tuple[SharedClaim, ...] = ()  # What the remote said last.
    is_whole: bool = True  # False if some branches are left for the next look.
    here: tuple[Claim, ...] = ()  # Of other chats in this work tree, even those that have lapsed.


class Shared(NamedTuple):
    board: Board
    elsewhere: list[Activity]  # What this memory lacks, and others' claims.
    claims: list[Claim]
    lacking: dict[str, list[Activity]]  # By each of `Others.homes`: all that it has and this memory lacks.


def ask_others(
    project: Project, register: Register | None = None, patience: float = _PATIENCE
) -> Callable[[], Others]:
    """Starts a question to git, so that it works while the caller reads memory.

    The claims are read first. One is given up only once its task is closed, so no task seems free in between.
    """
    register, repo = register or read_register(project), project.repo
    known = with_register(project, Others(here=tuple(held_here(project, register))), register)
    if not repo:
        return lambda: known
    if project.is_local and project.code:  # One memory serves every branch.
        of_code = ask_branches(project.code)
        return lambda: known._replace(branches=tuple(of_code()))
    elsewhere = OtherBranches(project, repo, patience)
    in_trees, asked = elsewhere.in_work_trees(), ask_branches(repo)

    def others() -> Others:
        branches = asked()
        head = next((branch.commit for branch in branches if branch.is_current), "") or repo.commit_id("HEAD")
        activities = (*in_trees, *elsewhere.on_branches(branches, head))
        first = work_trees(repo)[:1]
        homes = (
            *(current_branch(tree) for tree in first if tree.git_dir == repo.common_dir != repo.git_dir),
            *(b.name for b in trunks(branches)),
        )
        return known._replace(
            homes=tuple(dict.fromkeys(homes)),
            activities=activities,
            branches=tuple(branches),
            is_whole=elsewhere.is_whole,
        )

    return others


def with_register(project: Project, others: Others, register: Register) -> Others:
    """With the claims that this clone knows of without asking git."""
    settings = project.settings
    return others._replace(
        clone=register.clone,
        claims=tuple(filter(None, (as_claim(project, held) for held in register.held))),
        lapse=time.time() - 60 * settings["claim_minutes"],
        remote=register.remote if settings[CLAIMS_AT] == REMOTE else (),
    )


def after_a_dead_chat(others: Others) -> Others:
    """Nothing ties a transcript to a claim, so any in this work tree may be that chat's."""
    return others._replace(here=tuple(claim._replace(is_left=True) for claim in others.here))


def shared_view(memory: Memory, others: Others) -> Shared:
    all_details = board_of(memory).all_details
    remote, closed_there = _of_the_remote(memory, all_details, others)
    activities = news(memory, all_details, others.activities)
    told = {activity.item.key for activity in activities if activity.did in (DONE, DROPPED)}
    activities += (activity for activity in closed_there if activity.item.key not in told)
    # Within this clone the register is the truth, and its lines in details.md are only for other clones.
    afar = (claim for claim in _written_claims(memory, activities) if claim.clone != others.clone)
    claims = [*others.claims, *remote, *(claim for claim in afar if claim.at > others.lapse)]
    lacking = {home: [d for d in activities if d.where == home and d.did != STARTED] for home in others.homes}
    activities = [d for d in activities if d.did != STARTED and (d.did != ADDED or d.item.kind == DECISION)]
    board = with_left(
        board_of(memory, claims, activities, all_details), [c for c in others.here if c.is_left]
    )
    closed = {text for activity in activities for text in activity.texts}
    started = {
        claim.texts[0]: Activity(
            STARTED,
            _task(all_details, claim),
            claim.texts,
            claim.who,
            where=claim.branch or claim.who,
            is_advice=claim.is_advice,
        )
        for claim in reversed(claims)
    }
    mine = {claim.texts[0] for claim in claims if claim.is_mine}
    is_open = (
        d for text, d in started.items() if text not in mine | closed and _is_open(memory, all_details, d)
    )
    return Shared(
        board, [*is_open, *activities], claims, {home: found for home, found in lacking.items() if found}
    )


def _of_the_remote(
    memory: Memory, all_details: AllDetails, others: Others
) -> tuple[list[Claim], list[Activity]]:
    """Of the tasks that are open here: other clones' claims, and closings that this memory lacks."""
    claims, closings = list[Claim](), list[Activity]()
    tasks = {key: task for task in memory.live(TASK) if others.remote for key in _keys(memory, task)}
    for row in others.remote:
        if not (task := next(filter(None, map(tasks.get, row.keys.split(","))), None)):
            continue
        claim = Claim(all_details.identities.names(task), row.who, row.branch, row.at, clone=row.clone)
        if row.state == STARTED:
            claims += [claim] if row.clone != others.clone and row.at > others.lapse else []
        elif row.closing not in memory.records.fates.records:
            closings.append(Activity(row.state, task, claim.texts, where=row.branch or row.who, at=row.at))
    return claims, closings


def _keys(memory: Memory, task: Item) -> tuple[str, ...]:
    return fate.keys if (fate := memory.records.fates.live(task)) else (task.id,)


def _task(all_details: AllDetails, claim: Claim) -> Item:
    return all_details.identities.named(TASK, claim.texts) or Item(TASK, claim.texts[0])


def _is_open(memory: Memory, all_details: AllDetails, activity: Activity) -> bool:
    """Here, or only there, where it was added."""
    return bool(keys_here(all_details, TASK, activity.texts)) or not memory.endings(activity.item)


def _written_claims(memory: Memory, activities: list[Activity]) -> list[Claim]:
    found = []
    for activity in activities:
        if activity.did == STARTED and (claim := read_claim(activity.remark, activity.texts)):
            found.append(claim._replace(at=max(claim.at, activity.at)))
    for task in board_of(memory).tasks if memory.details else ():
        for line in task.details.started:
            found += filter(None, [read_claim(line, (task.item.text,))])
    return found
