"""All that a briefing depends on besides git's answers. A test holds this to what it really looks at."""

import os
import time

from git_alltoone.briefing.cache import ENTRIES
from git_alltoone.briefing.model import Overview
from git_alltoone.git import stashes
from git_alltoone.git.config import program_path
from git_alltoone.git.repo import OPERATIONS, Repo
from git_alltoone.git.work_trees import work_trees
from git_alltoone.model import names
from git_alltoone.model.claims import SILENCE
from git_alltoone.model.items import FILE
from git_alltoone.project.chat_name import PACKED
from git_alltoone.project.global_memory import GUIDES, open_global
from git_alltoone.project.local_place import LOCAL
from git_alltoone.project.project import PAUSED, UNINSTALLED, Project
from git_alltoone.project.staging import ON_TRIAL
from git_alltoone.project.uncommitted import UNPACKED
from git_alltoone.stale.marks import CONFIRMED
from git_alltoone.text.dates import seconds

_IN_A_WORK_TREE = (
    names.HANDOFF,
    names.HANDOFF_IN_CAPITALS,
    *(folder + ENTRIES for folder in (names.FOLDER, names.NOTES, names.CHANGES)),
    names.OPENCODE_STATE,
)
_IN_A_GIT_DIRECTORY = (
    *OPERATIONS,
    "SQUASH_MSG",
    "HEAD",
    "logs/HEAD",
    "reftable/tables.list",
    "info/sparse-checkout",
)
_OF_THE_CLONE = ("config", "shallow", "info/attributes", f"hooks{ENTRIES}", "worktrees", stashes.LOG)
_OUR_OWN = (PAUSED, UNINSTALLED, "config.json", "claims.json", "picks.json", "audit.json", "staging/journal")
_OF_STALE_MARKS = (CONFIRMED, "stale/paths", "stale/symbols", "stale/order")  # `optimize` may add to these.
_PLAIN = ("uncommitted", "behind", "over-limit", "many-changes")  # Codes of findings.


def can_be_kept(project: Project, overview: Overview) -> bool:
    """Only a whole briefing of sound memory. What is amiss often depends on more than is watched.

    A chat's words are never stored, and a project that another tool keeps gets no file of ours. A local
    memory depends on two repositories.
    """
    if project.is_local or project.files.has(names.OPENCODE_STATE):
        return False
    is_quoting = bool(overview.previous_chat.lines)
    is_sound = all(finding.code in _PLAIN for finding in overview.findings)
    return is_sound and overview.others.is_whole and not (is_quoting or project.local.spare.has(""))


def watched(project: Project, repo: Repo, overview: Overview) -> list[str]:
    home, trees = open_global().root, work_trees(repo)
    paths = [f"{tree.root}/{name}" for tree in (repo, *trees) for name in _IN_A_WORK_TREE]
    paths += (f"{tree.git_dir}/{name}" for tree in (repo, *trees) for name in _IN_A_GIT_DIRECTORY)
    paths += (f"{repo.common_dir}/{name}" for name in _OF_THE_CLONE)
    ours = (
        *_OUR_OWN,
        os.path.basename(LOCAL),
        f"{ON_TRIAL}/journal",
        UNPACKED + ENTRIES,
        PACKED,
        *_OF_STALE_MARKS,
    )
    paths += (f"{folder}/alltoone/{name}" for folder in (repo.git_dir, repo.common_dir) for name in ours)
    paths += (f"{repo.root}/{name}" for name in (".gitattributes", names.SCRATCH_FOLDER + ENTRIES))
    paths += (f"{home}/{name}" for name in (names.FOLDER + ENTRIES, GUIDES + ENTRIES))
    key_files = (file.text.replace("\\", "/") for file in overview.reading.memory.live(FILE))
    paths += (os.path.normpath(os.path.join(repo.root, path)) for path in key_files if project.holds(path))
    folder = os.path.realpath(".")
    while len(folder) > len(repo.root):  # Memory could be made in a folder on the way here.
        paths += (f"{folder}/{name}" for name in _IN_A_WORK_TREE)
        folder = os.path.dirname(folder)
    paths += (f"{repo.root}/{folder}" for folder in project.manifests)  # A new file changes its time.
    return [*paths, program_path(), *overview.also_read]


def true_until(overview: Overview) -> float:
    """When the first of the others' claims lapses or seems left, or a task that was put off may be due."""
    lapse = 60 * overview.reading.settings["claim_minutes"]
    ends = [claim.at + lapse for claim in overview.shared.claims if not claim.is_mine]
    ends += (claim.at + SILENCE for claim in overview.others.here if not claim.is_left)
    days = (task.put_off_until for task in overview.shared.board.tasks if task.put_off_until)
    ends += (seconds(day, is_local=True) or 0 for day in days)
    return float(min((*ends, time.time() + 86_400)))
