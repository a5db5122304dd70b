"""Where a file or folder that is gone was moved to, as git sees it."""

from git_alltoone.git.repo import Repo, records

_MOST_MOVES = 50


def moved_to(repo: Repo, path: str) -> list[str]:
    """Each path that it has had since, in HEAD's history. A folder's last slash is kept."""
    trail, since = [path.rstrip("/")], "HEAD"
    while len(trail) <= _MOST_MOVES and (commit := _last_removal(repo, trail[-1], since)):
        if not (new := _new_path(repo, commit, trail[-1])):
            break
        trail.append(new)
        since = f"{commit}..HEAD"
    return [found + ("/" if path.endswith("/") else "") for found in trail[1:]]


def _last_removal(repo: Repo, path: str, span: str) -> str:
    if repo.text("ls-tree", "HEAD", "--", f":(literal){path}"):
        return ""
    return repo.text("rev-list", "--max-count=1", span, "--", f":(literal){path}")


def _new_path(repo: Repo, commit: str, path: str) -> str:
    options = ("-r", "-z", "-M", "--name-status", "--diff-filter=R")
    found = records(repo.run("diff-tree", *options, f"{commit}^", commit, "--").out)
    return new_path(dict(zip(found[1::3], found[2::3], strict=True)), path)


def new_path(renames: dict[str, str], path: str) -> str:
    """A folder has moved only if all that was moved out of it went to one place."""
    places = set()
    for old, new in renames.items():
        if old == path:
            return new
        if old.startswith(f"{path}/"):
            places.add(new.removesuffix(old[len(path) :]) if new.endswith(old[len(path) :]) else "")
    return places.pop() if len(places) == 1 else ""
