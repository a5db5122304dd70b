"""Merge bases, what changed around many merges, and merges that are under way."""

from collections.abc import Sequence

from git_alltoone.git.repo import Env, Outcome, Repo
from git_alltoone.git.trees import by_name
from git_alltoone.model import names

# For each file that differs from the base: its id there, and in the other commit. Empty where it is absent.
Changes = dict[str, tuple[str, str]]


def merge_base(repo: Repo, *commits: str) -> str:
    """Of the first commit and a merge of the others. Empty if the clone has none."""
    return repo.text("merge-base", "--end-of-options", *commits)


def all_merge_bases(repo: Repo, *commits: str) -> list[str]:
    return repo.text("merge-base", "--all", *commits).split()


def merged_tree(repo: Repo, ours: str, theirs: str) -> str:
    """What git makes of the two by itself, with markers where they conflict. Empty if it can't be had."""
    done = repo.run("merge-tree", "--write-tree", "--allow-unrelated-histories", ours, theirs)
    return done.out.partition(b"\n")[0].decode() if done.code in (0, 1) else ""


def independent_commits(repo: Repo, commits: Sequence[str]) -> list[str]:
    """Those that no other of them reaches."""
    return repo.text("merge-base", "--independent", *commits).split()


def merge_bases(repo: Repo, parents: Sequence[tuple[str, str]]) -> list[list[str]]:
    """For each pair: one base as a rule, several after a criss-cross, and none in too shallow a clone."""
    lines = repo.text("rev-parse", *(f"{ours}...{theirs}" for ours, theirs in parents)).split()
    found: list[list[str]] = []
    while lines:
        del lines[:2]  # The pair itself.
        found.append([])
        while lines and lines[0].startswith("^"):
            found[-1].append(lines.pop(0)[1:])
    return found if len(found) == len(parents) else [[] for _ in parents]


def changes_from(repo: Repo, pairs: Sequence[tuple[str, str]]) -> list[Changes]:
    """For each base and commit. The answers end early where a partial clone lacks a tree."""
    stdin = "".join(f"{commit} {base}\n" for base, commit in pairs).encode()
    options = ("--stdin", "--always", "-r", "--no-renames", "--no-abbrev")
    done = repo.run(
        "diff-tree", *options, "--", *names.PATHSPECS, stdin=stdin, env={"GIT_NO_LAZY_FETCH": "1"}
    )
    found: list[Changes] = []
    for line in done.out.decode(errors="replace").splitlines():
        if line.startswith(":"):
            head, _, path = line.partition("\t")
            old, new = (blob if blob.strip("0") else "" for blob in head.split()[2:4])
            found[-1][path] = old, new
        else:
            found.append({})
    return list(map(by_name, found))


def merge_by_lines(files: Sequence[str]) -> bytes | None:
    """Git's own merge of our file, the base and theirs. None where they conflict."""
    return Repo(".", "", "").ask("merge-file", "--stdout", "--", *files)()


def merge_unrelated(repo: Repo, commit: str, env: Env) -> Outcome:
    """A merge that fails is taken back."""
    options = ("--quiet", "--no-edit", "--ff", "--allow-unrelated-histories")
    if (merged := repo.run("merge", *options, commit, env=env)).code:
        abort_operation(repo, "merge")
    return merged


def abort_operation(repo: Repo, operation: str, env: Env | None = None) -> None:
    repo.run(operation, "--abort", env=env)


def continue_operation(repo: Repo, operation: str, env: Env) -> Outcome:
    """With the message as it is. A commit whose change is here already is skipped."""
    from git_alltoone.git.index import has_staged  # The audit loads this module, and needs no index.

    done = repo.run(operation, "--continue", env={**env, "GIT_EDITOR": "true"})
    if done.code and operation in ("cherry-pick", "revert") and not has_staged(repo):
        return repo.run(operation, "--skip", env=env)
    return done


def start_from(repo: Repo, commit: str, env: Env) -> None:
    """Moves the branch there. Git refuses if a change that is not committed would be lost."""
    repo.must("reset", "--quiet", "--keep", commit, env=env)
