"""Lending the merge driver to other Markdown files."""

import os

from git_alltoone.formats.marked_block import block_body, with_block
from git_alltoone.locale import _
from git_alltoone.model import names
from git_alltoone.model.assets import asset
from git_alltoone.model.errors import Refusal
from git_alltoone.project.install_hooks import ATTRIBUTES
from git_alltoone.project.project import Project, refuse_if_local
from git_alltoone.saving.marked_blocks import as_bytes, read_users_file
from git_alltoone.text.cleaning import quoted


def track(project: Project, paths: list[str], start: str) -> list[str]:
    """Gives the patterns that are new. A folder stands for all the Markdown in it, now and later."""
    refuse_if_local(project)
    if not project.repo:
        raise Refusal(
            _("{folder} is not the top of a git repository, so nothing merges there", folder=project.root),
            "git init",
        )
    patterns = [_pattern(project, path, start) for path in paths]
    with project.locked():
        __, text = read_users_file(project, ATTRIBUTES)
        lines = (block_body(ATTRIBUTES, text) or asset("merge_driver/attributes")).splitlines()
        new = [p for p in dict.fromkeys(patterns) if not any(line.startswith(f"{p} ") for line in lines)]
        if new:
            body = "\n".join([*lines, *(f"{pattern} merge=alltoone" for pattern in new)])
            project.save({ATTRIBUTES: as_bytes(with_block(ATTRIBUTES, text, body))})
    return new


def _pattern(project: Project, path: str, start: str) -> str:
    place = os.path.realpath(os.path.join(start, path))
    if not project.holds(place) or not path.isprintable():
        message = _("{path} is not a file or folder in {folder}", path=quoted(path), folder=project.root)
        raise Refusal(message, _("give the path of one that is"))
    if not os.path.isdir(place) and not place.lower().endswith(names.MARKDOWN):
        message = _("{path} is not a Markdown file", path=quoted(path))
        raise Refusal(message, _("track only .md files, or folders of them"))
    inside = os.path.relpath(place, project.root).replace(os.sep, "/")
    pattern = "" if inside == "." else "/" + "".join(f"\\{c}" if c in "*?[\\" else c for c in inside)
    if os.path.isdir(place):
        pattern += "/**/*.md"
    if " " in pattern or '"' in pattern:
        return '"' + pattern.replace("\\", "\\\\").replace('"', '\\"') + '"'
    return pattern
