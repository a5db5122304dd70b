"""The briefing. This module imports little at its top, since a kept briefing needs no more."""

import sys

from git_alltoone.briefing.cache import BriefingCache
from git_alltoone.cli.call import Call, verb
from git_alltoone.git.repo import repo_around

_FORMS = ("--brief", "--opening", "--json")


@verb(
    "resume [--brief|--opening|--json] [--all] [--scope work|group|private]",
    "Tell the next agent the goal, what was decided and why, and what comes next",
)
def resume(call: Call) -> None:
    form, reader = next(filter(call.flag, _FORMS), ""), call.value("--scope", "private")
    repo = repo_around(".") if form in ("", "--brief") else None
    kept = BriefingCache(repo, f"{form} {reader} {call.flag('--all')}") if repo else None
    try:
        sys.stdout.write((kept and kept.text()) or _made_anew(call, form, reader, kept))
    finally:
        if kept:
            kept.close()


def _made_anew(call: Call, form: str, reader: str, kept: BriefingCache | None) -> str:
    from git_alltoone.briefing import cache_key
    from git_alltoone.briefing.resume import as_json, brief, briefing, resume_either
    from git_alltoone.cli.terminal import as_json_text, harmless
    from git_alltoone.model.findings import Broken, health_json

    if form == "--opening":
        from git_alltoone.briefing.opening import opening_here

        return harmless(opening_here(call.project, reader))
    try:
        project, overview = resume_either(call.project, reader, is_complete=form == "--json")
    except Broken as broken:
        if form == "--json":
            sys.stdout.write(as_json_text({"health": health_json(broken.findings)}))
        raise
    if form == "--json":
        return as_json_text(as_json(overview))
    text = harmless(brief(overview) if form == "--brief" else briefing(overview))
    if kept and project.repo and not project.repo.prefix and cache_key.can_be_kept(project, overview):
        kept.keep(text, cache_key.watched(project, project.repo, overview), cache_key.true_until(overview))
    return text


@verb("scratch [TEXT] [--json]", "Show or set the note that stays on this machine. An empty TEXT clears it")
def scratch(call: Call) -> None:
    from git_alltoone.briefing.scratch import read_scratch, write_scratch
    from git_alltoone.cli.terminal import show, show_json
    from git_alltoone.text.secrets import mask

    project = call.project()
    if call.flag("TEXT"):
        write_scratch(project, call.text("TEXT"))
    elif call.flag("--json"):
        show_json({"scratch": mask(read_scratch(project))})
    elif note := read_scratch(project):
        show(mask(note))
