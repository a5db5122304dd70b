"""Which memory files changed around many merges, asked of git in two calls."""

from collections.abc import Sequence

from git_alltoone.git.repo import Repo
from git_alltoone.git.trees import by_name
from git_alltoone.model import names

# For each file that differs from the base: its id there, and in the other commit. Empty where it is absent.
Changes = dict[str, tuple[str, str]]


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
