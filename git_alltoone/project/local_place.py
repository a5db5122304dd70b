"""Where a clone keeps memory that stays out of its commits. A commit's hook asks, so this loads little."""

import os

from git_alltoone.git.repo import Repo, open_repo

LOCAL = os.path.join("alltoone", "memory")  # In the git directory that the work trees share.
CODE_TRAILER = "Code"  # In each of its commits: the commit that the code was at.
ROOT_TRAILER = "Code-root"  # In the first that has one: the code's first, which tells whose memory it is.


def local_folder(code: Repo) -> str:
    return os.path.join(os.path.realpath(code.common_dir), LOCAL)


def local_repo(code: Repo) -> Repo | None:
    return open_repo(local_folder(code)) if os.path.isdir(os.path.join(code.common_dir, LOCAL)) else None
