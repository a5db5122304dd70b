"""Claims that hold between clones, through a ref of the user's own remote.

The clone's own list says what it holds. Each exchange makes the remote say the same, so whatever was done
while the remote was away is published with the next write.
"""

import random
import re
import time
from collections.abc import Callable

from git_alltoone.formats.shared_claims import SharedClaim, read_claims, write_claims
from git_alltoone.git.shared_ref import SharedRef, Unreachable, team_remote
from git_alltoone.locale import _
from git_alltoone.memory.memory import Memory
from git_alltoone.model.claims import STARTED
from git_alltoone.project.project import Project
from git_alltoone.saving.claims import Held, Register, as_claim, holder_of, keys_of, refresh_seconds
from git_alltoone.text.cleaning import clipped

_REF_NAME = "claims"

_LONGEST_RACE = (
    300  # Seconds. Each lost race is another clone's win, so this is only for a remote gone wrong.
)
_WHILE_BUSY = 60.0  # Seconds to wait for a remote that is answering other clones.
_SAME_REFUSALS = 3  # A ref that another push has locked is refused too, and has not moved yet.

# Is given the clone's list with what the remote says now, and gives it with a new claim. It may refuse.
Choice = Callable[[Register], Register]


def exchange(
    project: Project, register: Register, memory: Memory, choose: Choice | None = None
) -> tuple[Register, str]:
    """Also gives why the remote has not taken it, if so. The caller holds the lock of the clone's list."""
    remote = team_remote(project.repo) if project.repo else ""
    try:
        if not (project.repo and remote):
            raise Unreachable(_("this clone has no remote"))
        ref = f"refs/{project.repo.our_folder}/{_REF_NAME}"
        return _race(project, SharedRef(project.repo, remote, ref), register, memory, choose), ""
    except Unreachable as error:
        lines = (line for line in str(error).splitlines() if not line.startswith(("To ", "Done")))
        said = min(lines, key=lambda line: not line.startswith("remote: "), default="")
        cause = clipped(re.sub(r"^!\s+\w+:|(?<=://)[^/\s]*@", "", said), 160) or _(
            "it did not answer in time"
        )
        register = register._replace(failed_at=time.time())
        return choose(register) if choose else register, cause


def _race(
    project: Project, ref: SharedRef, register: Register, memory: Memory, choose: Choice | None
) -> Register:
    deadline, tried, refusals, losses = time.monotonic() + _LONGEST_RACE, None, 0, 0
    while time.monotonic() < deadline:
        start = time.monotonic()
        tip, data = ref.read()
        if tip == tried and ((refusals := refusals + 1) >= _SAME_REFUSALS or "lock" not in ref.refusal):
            break
        if tried is not None and tip != tried:
            ref.patience, refusals, losses = _WHILE_BUSY, 0, losses + 1
        rows = read_claims(data)
        now = _without_lost(project, register._replace(remote=tuple(rows), failed_at=0), memory)
        now = choose(now) if choose else now
        wanted = _as_the_clone_says(project, now, memory)
        if set(wanted) == set(rows) or ref.swap(write_claims(wanted, time.time())):
            return now._replace(remote=tuple(wanted), closed=())
        tried = tip
        # Those who lost together spread out, each over a longer time the more often it has lost.
        time.sleep(random.uniform(0, min(2**losses * (time.monotonic() - start), 20 if losses else 0.5)))
    raise Unreachable(ref.refusal)


def _without_lost(project: Project, register: Register, memory: Memory) -> Register:
    """Another clone has the task now, or has closed it. A lapsed claim that nobody took is still ours."""
    lapse = time.time() - 60 * project.settings["claim_minutes"]
    others = [row for row in register.remote if row.clone != register.clone and _counts(row, memory, lapse)]
    for held in register.held:
        if winner := next((row for row in others if row.is_of(keys_of(held.texts))), None):
            register = register.without(held, winner.who, winner.branch)
    return register


def _as_the_clone_says(project: Project, register: Register, memory: Memory) -> list[SharedClaim]:
    old = {(row.keys, row.holder): row for row in register.remote if row.state == STARTED}
    own = [
        _row(project, register, held, old) for held in register.held if as_claim(project, held, lapsed=True)
    ]
    own = [row for row in own if not any(one.is_of(row.keys.split(",")) for one in register.closed)]
    own += register.closed
    taken = {key for row in own for key in row.keys.split(",")}
    return own + [
        row
        for row in register.remote
        if not row.is_of(taken)
        and (row.clone != register.clone if row.state == STARTED else not _is_reopened(row, memory))
    ]


def _row(
    project: Project, register: Register, held: Held, old: dict[tuple[str, str], SharedClaim]
) -> SharedClaim:
    claim = as_claim(project, held, lapsed=True)
    assert claim
    keys, holder = ",".join(keys_of(held.texts)), holder_of(register, held)
    known = old.get((keys, holder))
    if known and claim.at - known.at < refresh_seconds(project):
        return known
    return SharedClaim(keys, holder, claim.who, claim.branch, int(claim.at))


def _is_reopened(row: SharedClaim, memory: Memory) -> bool:
    """By a memory that has the closing, and lists the task all the same."""
    fates = memory.records.fates
    is_open = any(fate.is_open for key in row.keys.split(",") if (fate := fates.of(key)))
    return is_open and row.closing in fates.records


def _counts(row: SharedClaim, memory: Memory, lapse: float) -> bool:
    return row.at > lapse if row.state == STARTED else not _is_reopened(row, memory)
