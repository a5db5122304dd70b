"""Hand edits that a merge has brought from a clone with no hooks.

They are recorded against their own side, whose items their writer saw. Against the merge, the closing of a
task would end another with the same words, and a rewording of a closed one would be a new task.
"""

from contextlib import suppress

from git_alltoone.formats.record_file import record_file
from git_alltoone.git.repo import Repo
from git_alltoone.git.revisions import merges_since_change
from git_alltoone.git.trees import files_at
from git_alltoone.memory.edits_on_record import KEPT_BY_US, with_edits_on_record
from git_alltoone.memory.load import is_sealed, read_lines, record_edits
from git_alltoone.memory.parsed_files import parse_files
from git_alltoone.merge.files import merge_file
from git_alltoone.model import names
from git_alltoone.model.errors import Refusal
from git_alltoone.model.names import Files
from git_alltoone.project import clock

_MERGES = 10


def with_sides_recorded(repo: Repo, files: Files) -> dict[str, bytes]:
    """The files that change. It looks at the merges since the last commit that wrote records."""
    if not all(name in files for name in KEPT_BY_US):
        return {}
    merges = merges_since_change(repo, names.RECORDS, _MERGES)
    changed: dict[str, bytes] = {}
    for commit in (side for merge in reversed(merges) for side in merge[1:]):
        with suppress(Refusal):  # A side that can't be read says nothing.
            changed |= _with_side(names.shared(files_at(repo, commit, fetch=False)), {**files, **changed})
    return changed


def _with_side(side: Files, files: Files) -> dict[str, bytes]:
    if not all(name in side for name in KEPT_BY_US):
        return {}
    parsed = parse_files(side)
    lines = read_lines(parsed, clock.today(), keeps_twins=True)
    if parsed.differences() or is_sealed(lines, parsed):
        return {}
    recorder = record_edits(lines, parsed, None)[0]
    known = record_file(files[names.RECORDS].decode()).tags
    if all(change.trace and change.trace.tag in known for change in recorder.made):
        return {}
    recorded = with_edits_on_record(recorder, parsed)
    return {name: merge_file(name, side[name], files[name], data) for name, data in recorded.items()}
