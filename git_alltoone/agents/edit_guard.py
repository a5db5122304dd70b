"""Denying an agent's edit that would break a decision."""

import os

from git_alltoone.guards.at_edit import Edit, judge_edits
from git_alltoone.guards.in_force import may_have_guards
from git_alltoone.hosts.calls import Call
from git_alltoone.hosts.loose_json import record_of, value_at
from git_alltoone.hosts.tool_edits import ToolEdit
from git_alltoone.locale import _, speaking
from git_alltoone.model import bounds
from git_alltoone.model.findings import Finding
from git_alltoone.project.finding import locate, superproject
from git_alltoone.project.language import language_at
from git_alltoone.project.project import UNINSTALLED, Project
from git_alltoone.text.secrets import mask

_MOST_TOLD = 5


def denial(call: Call) -> str:
    """Why the edit must not be made. Empty if it may. A file is judged by the project that it is in."""
    start, edits = call.folder or os.getcwd(), dict[str, tuple[Project, list[Edit]]]()
    for edit in (edit for edit in call.edits if "\0" not in edit.path + edit.moves_to):
        path, target = (
            os.path.realpath(os.path.join(start, p)) for p in (edit.path, edit.moves_to or edit.path)
        )
        project = locate(os.path.dirname(target))
        if _has_guards(project):
            edits.setdefault(project.code_root, (project, []))[1].append(
                _as_it_would_be(project, edit, path, target)
            )
        is_linked = os.path.isfile(os.path.join(project.code_root, ".git"))
        if is_linked and (outer := superproject(project)) and _has_guards(outer):
            # Its commit would show no lines, and only that the submodule has changed.
            name = os.path.relpath(project.code_root, outer.code_root).replace(os.sep, "/")
            edits.setdefault(outer.code_root, (outer, []))[1].append(Edit(name, None, b""))
    for project, own in edits.values():
        with speaking(language_at(project.code_root)):
            if found := judge_edits(project, own):
                return _reason(found)
    return ""


def _has_guards(project: Project) -> bool:
    return may_have_guards(project) and not project.shared.has(UNINSTALLED)


def _as_it_would_be(project: Project, edit: ToolEdit, path: str, target: str) -> Edit:
    name, new_name = (
        os.path.relpath(place, project.code_root).replace(os.sep, "/") for place in (path, target)
    )
    data = None
    if os.path.isfile(path) and not name.startswith("../"):
        with open(path, "rb") as file:
            data = file.read(bounds.FILE_BYTES)
    text = (data or b"").decode(errors="replace").replace("\r\n", "\n")
    if name.endswith(".ipynb") and edit.whole is None and not any(old for old, *__ in edit.replacements):
        text = _cells(data or b"")  # The tool is given a cell's lines, and not the file's.
        edit = edit._replace(whole=f"{edit.applied(text)}\n")
    new = None if edit.deletes else edit.applied(text).encode()
    return Edit(new_name, None if data is None else text.encode(), new, name if name != new_name else "")


def _cells(notebook: bytes) -> str:
    cells = record_of(notebook).get("cells")
    sources = (value_at(cell, "source") or "" for cell in (cells if isinstance(cells, list) else ()))
    return "\n".join("".join(map(str, source)) for source in sources)


def _reason(found: list[Finding]) -> str:
    told = (_("{message}\nfix: {fix}", message=one.message, fix=one.fix) for one in found[:_MOST_TOLD])
    return mask("\n".join([_("This edit was not made, since it breaks a decision of the project."), *told]))
