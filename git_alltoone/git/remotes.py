"""Where the current branch pulls from and pushes to, and the fetch, pull and push."""

import re
import shlex
from collections.abc import Iterable, Mapping, Sequence

from git_alltoone.git.repo import QUIETLY, Env, Outcome, Repo
from git_alltoone.locale import _
from git_alltoone.model.errors import Refusal
from git_alltoone.model.quick_typing import NamedTuple


class RemoteBranch(NamedTuple):
    remote: str
    ref: str  # The branch's name on the remote.
    address: str  # What it is fetched from: the remote, or its `pushurl`.
    tracking: str = ""  # Our copy of it. A bare or single-branch clone keeps none.

    @property
    def name(self) -> str:
        return without_login(self.remote)


class Route(NamedTuple):
    branch: str
    upstream: RemoteBranch
    target: RemoteBranch  # The same, unless the user pushes to a fork or under another name.


def route(repo: Repo) -> Route:
    """Like git, we don't push a branch to one of another name unless the user's settings say so."""
    if not (own := repo.head_ref()):
        raise Refusal(_("HEAD is on no branch, so it has no upstream"), "git switch -c BRANCH")
    branch = own.removeprefix("refs/heads/")
    remote, ref = (repo.config(f"branch.{branch}.{key}") for key in ("remote", "merge"))
    if remote in ("", ".") or not ref:
        fix = "git push --set-upstream REMOTE HEAD" if remote_names(repo) else "git remote add origin URL"
        raise Refusal(_("the branch {branch} has no upstream on a remote", branch=branch), fix)
    ref = ref if ref.startswith("refs/") else f"refs/heads/{ref}"
    upstream = RemoteBranch(remote, ref, remote, repo.text("for-each-ref", "--format=%(upstream)", own))
    pushed_to = repo.text("for-each-ref", "--format=%(push:remotename)", own) or remote
    default = repo.config("push.default")
    if pushed_to != remote or default == "current":
        ref = own
    elif ref != own and default not in ("upstream", "tracking"):
        name = upstream.name
        message = _(
            "{branch} follows {ref} of {name}, which has another name", branch=branch, ref=ref, name=name
        )
        raise Refusal(message, f"git push --set-upstream {name} HEAD")
    address = repo.text("config", "--get-all", f"remote.{pushed_to}.pushurl").partition("\n")[0] or pushed_to
    target = RemoteBranch(pushed_to, ref, address)
    return Route(branch, upstream, upstream if target == upstream._replace(tracking="") else target)


def fetch(repo: Repo, branch: RemoteBranch) -> tuple[Outcome, str]:
    """With the branch's newest commit, which is empty if the remote has no such branch."""
    if branch.tracking:
        return repo.run("fetch", "--quiet", "--", branch.address), repo.commit_id(branch.tracking)
    # FETCH_HEAD won't do for the answer: an editor may be fetching in the background.
    done = repo.run("ls-remote", "--", branch.address, branch.ref)
    rows = (line.partition("\t") for line in done.out.decode(errors="surrogateescape").splitlines())
    tip = next((commit for commit, __, ref in rows if ref == branch.ref), "")
    if tip and not repo.commit_id(tip):
        done = repo.run("fetch", "--quiet", "--", branch.address, branch.ref)
    return done, tip and repo.commit_id(tip)


def remote_names(repo: Repo) -> list[str]:
    return repo.text("remote").split()


def fetch_all(repo: Repo, remote: str) -> None:
    repo.must("fetch", "--quiet", "--", remote)


def set_upstream(repo: Repo, branch: str, remote: str) -> None:
    """To the remote's branch of the same name, which need not exist yet."""
    repo.must("config", f"branch.{branch}.remote", remote)
    repo.must("config", f"branch.{branch}.merge", f"refs/heads/{branch}")


def pull(repo: Repo, where: Sequence[str], by_setting: bool, stash: bool, env: Env) -> tuple[Outcome, str]:
    """Merges, unless `by_setting`. `where` is empty for the upstream. Also gives the command for a person."""
    how = [] if by_setting else ["--no-rebase"]
    stashing = "--autostash" if stash else "--no-autostash"
    env = {**env, "GIT_EDITOR": "true", "GIT_SEQUENCE_EDITOR": "true"}
    pulled = repo.run("pull", "--quiet", "--no-edit", stashing, *how, *where, env=env)
    return pulled, shlex.join(["git", "pull", *how, *map(without_login, where)])


def push(repo: Repo, target: RemoteBranch) -> Outcome:
    return repo.run("push", "--porcelain", "--no-follow-tags", "--", target.remote, f"HEAD:{target.ref}")


def without_login(address: str) -> str:
    """A remote may be given as an address, and that may hold a token."""
    return re.sub(r"^(https?://)[^/]*@", r"\1", address)


def addresses(repo: Repo) -> dict[str, list[str]]:
    """Of each remote: where git really fetches from and pushes to."""
    found: dict[str, list[str]] = {}
    for name, address in re.findall(r"(?m)^(\S+)\t(.+) \((?:fetch|push)\)", repo.text("remote", "--verbose")):
        found.setdefault(name, []).append(address)
    return found


def set_origin(repo: Repo, address: str) -> None:
    if addresses(repo).get("origin", [""])[0] != address:
        repo.run("remote", "remove", "origin")
        repo.must("remote", "add", "--", "origin", address)


def refs_of(repo: Repo, address: str) -> dict[str, str]:
    listed = repo.run("ls-remote", "--", address)
    if listed.code:
        message = _("could not reach {name}:\n{output}", name=without_login(address), output=listed.said)
        raise Refusal(message, _("mend what git says, and sync again"))
    return {ref: tip for tip, ref in map(str.split, listed.out.decode(errors="replace").splitlines())}


def shares_history(repo: Repo, address: str, refs: Mapping[str, str], other: Repo) -> bool:
    """Whether the remote has a commit of the other repository. Tips that neither side knows are fetched."""
    if known_objects(other, refs.values()):
        return True
    tips = fetch_tips(repo, address, refs)
    return bool(tips and known_objects(other, repo.text("rev-list", "--ignore-missing", *tips, "--").split()))


def fetch_tips(repo: Repo, address: str, refs: Mapping[str, str]) -> list[str]:
    """Of the remote's first few branches. No ref of ours is moved."""
    heads = [ref for ref in refs if ref.startswith("refs/heads/")][:20]
    tips = [refs[ref] for ref in heads]
    if tips and len(known_objects(repo, tips)) < len(set(tips)):
        repo.must("fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--", address, *heads)
    return tips


def known_objects(repo: Repo, objects: Iterable[str]) -> set[str]:
    asked = "".join(f"{one}\n" for one in objects).encode()
    found = repo.run("cat-file", "--batch-check", stdin=asked, env=QUIETLY).out.decode()
    return {line.split()[0] for line in found.splitlines() if not line.endswith(" missing")}
