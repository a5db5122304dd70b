"""Which paths git ignores, also in a folder that is no repository's top."""

import os
import tempfile
from collections.abc import Collection

from git_alltoone.git.repo import Repo, records, repo_around
from git_alltoone.locale import _
from git_alltoone.model.errors import Refusal


def ignored(root: str, paths: Collection[str]) -> set[str]:
    """Those of the paths, given from `root`, that an ignore rule names, whether or not they are tracked."""
    if not paths:
        return set()
    if repo := repo_around(root):
        return _ask(repo, root, paths, {})
    # A copied folder still has its .gitignore files, and git reads them only for a repository.
    with tempfile.TemporaryDirectory() as empty:
        Repo(empty, empty, empty).must("init", "--quiet", "--bare", "--template=")
        return _ask(Repo(root, empty, empty), root, paths, {"GIT_DIR": empty, "GIT_WORK_TREE": root})


def _ask(repo: Repo, root: str, paths: Collection[str], env: dict[str, str]) -> set[str]:
    # The dot keeps a colon at a name's start from meaning anything.
    asked = {f"./{os.path.relpath(os.path.join(root, p), repo.root).replace(os.sep, '/')}": p for p in paths}
    stdin = b"".join(os.fsencode(path) + b"\0" for path in asked)
    done = repo.run("check-ignore", "--no-index", "--stdin", "-z", stdin=stdin, env=env)
    if done.code > 1:
        message = _("git can't say which files it ignores: {output}", output=done.said)
        raise Refusal(message, _("mend what git says, and try again"))
    return {asked[path] for path in records(done.out)}
