"""The tasks as this agent should see them, with what the other agents have started and closed."""

import time
from collections.abc import Callable

from git_alltoone.formats.details_file import read_claim
from git_alltoone.formats.shared_claims import SharedClaim
from git_alltoone.git.branches import Branch, ask_branches, current_branch, trunks
from git_alltoone.git.work_trees import work_trees
from git_alltoone.memory.details import Cards
from git_alltoone.memory.memory import Memory
from git_alltoone.memory.task_board import Board, board_of, keys_here, with_left
from git_alltoone.model.changes import ADDED
from git_alltoone.model.claims import STARTED, Claim, Deed
from git_alltoone.model.items import DECISION, DONE, DROPPED, TASK, Item
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.model.settings import CLAIMS_AT, REMOTE
from git_alltoone.project.project import Project
from git_alltoone.saving.claims import Register, as_claim, held_here, read_register
from git_alltoone.tasks.branch_activity import news
from git_alltoone.tasks.other_branches import Elsewhere

_PATIENCE = 4.0  # Seconds, for branches that were never looked at.


class Others(NamedTuple):
    clone: str = ""  # This clone's id.
    claims: tuple[Claim, ...] = ()  # In this clone, this agent's among them.
    deeds: tuple[Deed, ...] = ()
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
    elsewhere: list[Deed]  # What this memory lacks, and others' claims.
    claims: list[Claim]
    lacking: dict[str, list[Deed]]  # By each of `Others.homes`: all that it has and this memory lacks.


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
    elsewhere = Elsewhere(project, repo, patience)
    in_trees, asked = elsewhere.in_work_trees(), ask_branches(repo)

    def others() -> Others:
        branches = asked()
        head = next((branch.commit for branch in branches if branch.is_current), "") or repo.commit_id("HEAD")
        deeds = (*in_trees, *elsewhere.on_branches(branches, head))
        first = work_trees(repo)[:1]
        homes = (
            *(current_branch(tree) for tree in first if tree.git_dir == repo.common_dir != repo.git_dir),
            *(b.name for b in trunks(branches)),
        )
        return known._replace(
            homes=tuple(dict.fromkeys(homes)),
            deeds=deeds,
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
    cards = board_of(memory).cards
    remote, closed_there = _of_the_remote(memory, cards, others)
    deeds = news(memory, cards, others.deeds)
    told = {deed.item.key for deed in deeds if deed.did in (DONE, DROPPED)}
    deeds += (deed for deed in closed_there if deed.item.key not in told)
    # Within this clone the register is the truth, and its lines in details.md are only for other clones.
    afar = (claim for claim in _written_claims(memory, deeds) if claim.clone != others.clone)
    claims = [*others.claims, *remote, *(claim for claim in afar if claim.at > others.lapse)]
    lacking = {home: [d for d in deeds if d.where == home and d.did != STARTED] for home in others.homes}
    deeds = [d for d in deeds if d.did != STARTED and (d.did != ADDED or d.item.kind == DECISION)]
    board = with_left(board_of(memory, claims, deeds, cards), [c for c in others.here if c.is_left])
    closed = {text for deed in deeds for text in deed.texts}
    started = {
        claim.texts[0]: Deed(
            STARTED,
            _task(cards, claim),
            claim.texts,
            claim.who,
            where=claim.branch or claim.who,
            is_advice=claim.is_advice,
        )
        for claim in reversed(claims)
    }
    mine = {claim.texts[0] for claim in claims if claim.is_mine}
    is_open = (d for text, d in started.items() if text not in mine | closed and _is_open(memory, cards, d))
    return Shared(
        board, [*is_open, *deeds], claims, {home: found for home, found in lacking.items() if found}
    )


def _of_the_remote(memory: Memory, cards: Cards, others: Others) -> tuple[list[Claim], list[Deed]]:
    """Of the tasks that are open here: other clones' claims, and closings that this memory lacks."""
    claims, closings = list[Claim](), list[Deed]()
    tasks = {key: task for task in memory.live(TASK) if others.remote for key in _keys(memory, task)}
    for row in others.remote:
        if not (task := next(filter(None, map(tasks.get, row.keys.split(","))), None)):
            continue
        claim = Claim(cards.wordings.names(task), row.who, row.branch, row.at, clone=row.clone)
        if row.state == STARTED:
            claims += [claim] if row.clone != others.clone and row.at > others.lapse else []
        elif row.closing not in memory.records.fates.records:
            closings.append(Deed(row.state, task, claim.texts, where=row.branch or row.who, at=row.at))
    return claims, closings


def _keys(memory: Memory, task: Item) -> tuple[str, ...]:
    return fate.keys if (fate := memory.records.fates.live(task)) else (task.id,)


def _task(cards: Cards, claim: Claim) -> Item:
    return cards.wordings.named(TASK, claim.texts) or Item(TASK, claim.texts[0])


def _is_open(memory: Memory, cards: Cards, deed: Deed) -> bool:
    """Here, or only there, where it was added."""
    return bool(keys_here(cards, TASK, deed.texts)) or not memory.endings(deed.item)


def _written_claims(memory: Memory, deeds: list[Deed]) -> list[Claim]:
    found = []
    for deed in deeds:
        if deed.did == STARTED and (claim := read_claim(deed.remark, deed.texts)):
            found.append(claim._replace(at=max(claim.at, deed.at)))
    for task in board_of(memory).tasks if memory.details else ():
        for line in task.details.started:
            found += filter(None, [read_claim(line, (task.item.text,))])
    return found
