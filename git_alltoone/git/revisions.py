"""Which commits a span has. A span is in git's own words, such as `HEAD ^main` or `HEAD --not --remotes`."""

from collections.abc import Callable, Sequence

from git_alltoone.git.repo import Repo


def ask_commits(
    repo: Repo, *span: str, most: int = -1, paths: Sequence[str] = ()
) -> Callable[[], list[str] | None]:
    """Newest first, and with `paths` those that changed them. None where git can't walk the history."""
    answer = repo.ask("rev-list", f"--max-count={most}", *span, "--", *paths)
    return lambda: None if (out := answer()) is None else out.decode().split()


def list_commits(repo: Repo, *span: str, most: int = -1, paths: Sequence[str] = ()) -> list[str]:
    return ask_commits(repo, *span, most=most, paths=paths)() or []


def ask_parents(repo: Repo, tip: str, most: int) -> Callable[[], list[list[str]]]:
    """The newest commits, each followed by its parents."""
    answer = repo.ask("rev-list", "--parents", f"--max-count={most}", tip, "--")
    return lambda: _rows(answer() or b"")


def all_with_parents(repo: Repo, *span: str) -> list[list[str]]:
    return _rows(repo.must("rev-list", "--parents", *span, "--"))


def all_touching(repo: Repo, *span: str, paths: Sequence[str]) -> set[str]:
    """Also those on a side that a merge left out."""
    return set(repo.must("rev-list", "--full-history", *span, "--", *paths).decode().split())


def parents_of(repo: Repo, commit: str) -> list[str]:
    return repo.text("rev-parse", f"{commit}^@").split()


def count_commits(repo: Repo, *span: str) -> int:
    return int(repo.must("rev-list", "--count", *span, "--"))


def ask_ahead_behind(repo: Repo, ours: str, theirs: str) -> Callable[[], list[int]]:
    answer = repo.ask("rev-list", "--left-right", "--count", f"{ours}...{theirs}", "--")
    return lambda: list(map(int, (answer() or b"0 0").split()))


def merges_since_change(repo: Repo, path: str, most: int) -> list[list[str]]:
    """Along HEAD's first parents, back to a plain commit that changed the path. Each with its parents."""
    walk = ("rev-list", "--first-parent")
    last = repo.text(*walk, "--no-merges", "--max-count=1", "HEAD", "--", path)
    span = f"{last}..HEAD" if last else "HEAD"
    return _rows(repo.ask(*walk, "--merges", "--parents", f"--max-count={most}", span, "--")() or b"")


def unaware_of(repo: Repo, commit: str, head: str) -> list[str]:
    """The tips of the lines of work that went on without the commit, until a merge joined them to it."""
    listed = repo.text("rev-list", "--ancestry-path", "--parents", f"{commit}..{head}", "--")
    later = [line.split() for line in reversed(listed.splitlines())]
    aware = {commit, *(ids[0] for ids in later)}
    return list(dict.fromkeys(parent for ids in later for parent in ids[1:] if parent not in aware))


def aware_of(repo: Repo, commit: str, tips: Sequence[str]) -> set[str]:
    """The commit, and all that come from it on the way to these. A tip that is missing is passed over."""
    return {
        commit,
        *repo.text("rev-list", "--ignore-missing", "--ancestry-path", f"^{commit}", *tips, "--").split(),
    }


def _rows(output: bytes) -> list[list[str]]:
    return [line.split() for line in output.decode().splitlines()]
