"""Memory as it is now, for whoever only reads it."""

from collections.abc import Sequence
from functools import lru_cache

from git_alltoone.locale import know_language
from git_alltoone.memory.budget import Budget, language
from git_alltoone.memory.load import has_hand_edits, load_edits, read_lines, read_memory
from git_alltoone.memory.memory import Memory
from git_alltoone.memory.parsed_files import ParsedFiles, parse_files
from git_alltoone.model import names
from git_alltoone.model.findings import Finding
from git_alltoone.model.items import by_key
from git_alltoone.model.names import Files
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.model.settings import Settings
from git_alltoone.project import clock
from git_alltoone.project.last_good_copy import unformatted
from git_alltoone.project.overlay import laid_over
from git_alltoone.project.project import Project


class Reading(NamedTuple):
    files: Files
    parsed: ParsedFiles
    memory: Memory
    settings: Settings
    lang: str
    unsure: frozenset[str]  # Keys of the items that only one twin has, or that may have been closed.
    findings: Sequence[Finding] = ()  # Of the changes that wait.


def read(project: Project, files: Files | None = None, settings: Settings | None = None) -> Reading:
    """Raises Unreadable for broken memory. Where the twins disagree, what either of them has is shown."""
    [files] = unformatted(project, project.read() if files is None else files)
    settings = settings or project.settings
    if not project.change_files.size:
        return _of_shared(project, files, settings)
    laid, is_in_step, findings = laid_over(project, files)
    if is_in_step:
        parsed, memory = _as_written(tuple(laid.items()), clock.today())
        unsure = frozenset(item.key for item in memory.disputes.doubtful)
        lang = know_language(language(parsed, settings))
        return Reading(laid, parsed, memory, settings, lang, unsure, findings)
    from git_alltoone.changes.overlay import memory_with

    # A hand edit is under way. The files stay as they are, so that the check can tell what is wrong.
    conventions = {name: laid[name] for name in (names.CONVENTIONS,) if name in laid}
    reading = _of_shared(project, {**files, **conventions}, settings)
    budget = Budget(reading.parsed, settings, reading.lang)
    memory = memory_with(reading.memory, project.change_files.pending(), budget)[0]
    return reading._replace(
        memory=memory,
        unsure=reading.unsure | {item.key for item in memory.disputes.doubtful},
        findings=findings,
    )


@lru_cache(2)
def _as_written(files: tuple[tuple[str, bytes], ...], today: str) -> tuple[ParsedFiles, Memory]:
    """A server is given the same objects for as long as the files' bytes are the same."""
    parsed = parse_files(dict(files))
    return parsed, read_memory(parsed, today)


def _of_shared(project: Project, files: Files, settings: Settings) -> Reading:
    parsed, memory = _as_written(tuple(files.items()), clock.today())
    if project.repo and has_hand_edits(memory):
        from git_alltoone.project.merged_edits import with_sides_recorded

        files = {**files, **with_sides_recorded(project.repo, files)}
        parsed, memory = _as_written(tuple(files.items()), clock.today())
    differences = parsed.differences()
    lone = by_key(item for d in differences for item in (*d.only_in_handoff, *d.only_in_twin))
    if differences or memory.disputes.doubtful or has_hand_edits(memory):
        from git_alltoone.project.baseline import ask_head, find_baseline  # Healthy memory needs no past.

        head = ask_head(project)()
        baseline = find_baseline(
            project, files, parsed, head._replace(files=unformatted(project, head.files)[0])
        )
        lines, union = read_lines(parsed, clock.today(), baseline), read_lines(parsed, clock.today())
        gone = by_key((*lines.hot, *lines.backlog, *lines.spent, *lines.folded))
        removed = (item for item in union.hot if item.key in lone and item.key not in gone)
        memory = load_edits(lines._replace(hot=(*lines.hot, *removed)), parsed, baseline)
    unsure = frozenset((*lone, *(item.key for item in memory.disputes.doubtful)))
    return Reading(files, parsed, memory, settings, know_language(language(parsed, settings)), unsure)
