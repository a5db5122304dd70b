"""Our marked blocks in the user's own files."""

import os
from collections.abc import Iterable
from contextlib import suppress

from git_alltoone.formats.marked_block import block_body, has_block, with_block, without_block
from git_alltoone.formats.templates import document
from git_alltoone.git.repo import Repo
from git_alltoone.git.trees import text_of_head
from git_alltoone.locale import _
from git_alltoone.model import names
from git_alltoone.model.assets import asset
from git_alltoone.model.errors import Refusal, Unreadable
from git_alltoone.project.project import Project

AGENTS, ATTRIBUTES = "AGENTS.md", ".gitattributes"

_WITHOUT_THE_TOOL = "**Without the tool**"


def block_bodies(has_changes: bool = False) -> dict[str, str]:
    """`has_changes` is for the pull-requests workflow, in which an agent without the tool works otherwise."""
    agents = document("agents_block.md")
    if has_changes:
        agents = agents.partition(_WITHOUT_THE_TOOL)[0] + document("agents_block_changes.md")
    return {
        AGENTS: agents,
        ".gitignore": f"{names.SCRATCH_FOLDER}/",
        ATTRIBUTES: asset("merge_driver/attributes"),
    }


def with_attributes(project: Project, lines: Iterable[str]) -> dict[str, bytes]:
    """.gitattributes with these lines in our block; nothing if it has them."""
    __, text = read_users_file(project, ATTRIBUTES)
    known = (block_body(ATTRIBUTES, text) or asset("merge_driver/attributes")).splitlines()
    if not (new := [line for line in lines if line not in known]):
        return {}
    return {ATTRIBUTES: as_bytes(with_block(ATTRIBUTES, text, "\n".join([*known, *new])))}


def with_new_rules(project: Project) -> dict[str, bytes]:
    """Our block from an earlier release doesn't give every file the driver."""
    with suppress(Refusal):
        if has_block(ATTRIBUTES, read_users_file(project, ATTRIBUTES)[1]):
            rules = asset("merge_driver/attributes").splitlines()
            return with_attributes(project, [r for r in rules if names.DETAILS in r or names.RECORDS in r])
    return {}


def with_only_our_edits(project: Project, repo: Repo, wanted: Iterable[str]) -> list[str]:
    """The paths of those files that differ from HEAD's in our block alone."""
    paths = []
    for name in wanted:
        with suppress(Refusal):
            path, text = read_users_file(project, name)
            committed = text_of_head(repo, f"./{path}")
            if without_block(name, committed).splitlines() == without_block(name, text).splitlines():
                paths.append(path)
    return paths


def read_users_file(project: Project, name: str) -> tuple[str, str]:
    """The file's real path and its text. AGENTS.md is often a link to CLAUDE.md, which is then the file."""
    real = os.path.realpath(os.path.join(project.root, name))
    if name.endswith(".md") and real.endswith(".md") and project.holds(real):
        inside = os.path.relpath(real, project.root).replace(os.sep, "/")
        name = name if inside.lower().startswith(".git/") or names.memory_name(inside) else inside
    data = project.files.read(name) or b""
    if b"\0" in data:
        raise Unreadable(name, _("is UTF-16 or not text"), fix=_("save {name} as UTF-8", name=name))
    return name, data.decode(errors="surrogateescape")


def as_bytes(text: str) -> bytes:
    """The inverse of `read_users_file`, whatever the file's encoding."""
    return text.encode(errors="surrogateescape")
