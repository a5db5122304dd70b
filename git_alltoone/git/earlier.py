"""A file as it was before a word came into it."""

from git_alltoone.git.repo import Repo


class Unknown(Exception):
    """This clone lacks the part of the history that would tell."""


def before_word(repo: Repo, path: str, word: bytes) -> bytes | None:
    """Its latest version in HEAD's history without the word. None if there was no such file then."""
    commits = repo.text("rev-list", "--topo-order", "HEAD", "--", f":(literal){path}").split()
    for commit in commits:
        if not (entry := repo.text("ls-tree", commit, "--", f":(literal){path}")):
            return None
        if (data := repo.ask("cat-file", "blob", entry.split()[2])()) is None:
            raise Unknown
        if word not in data:
            return data
    # The oldest commit of a shallow clone seems to add every file.
    is_first = commits and not repo.commit_id(f"{commits[-1]}^")
    if is_first and repo.text("rev-parse", "--is-shallow-repository") == "true":
        raise Unknown
    return None
