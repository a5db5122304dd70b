"""Correcting a question, a key file or a lesson where it stands. It keeps its place and its details."""

from git_alltoone.decisions.key_files import existing_path
from git_alltoone.locale import N_
from git_alltoone.memory.details import AllDetails
from git_alltoone.memory.memory import Memory
from git_alltoone.memory.refs import find_live, refuse_taken_words
from git_alltoone.model.changes import Change
from git_alltoone.model.items import FILE, REWORDED
from git_alltoone.project.project import Project
from git_alltoone.records.item_fields import changed, fields_of, with_fields
from git_alltoone.saving.outcome import Outcome, Planned, carry_out
from git_alltoone.saving.placing import Placing
from git_alltoone.text.cleaning import clean

_NAMES = {
    "task": N_("the task"), "decision": N_("the decision"), "question": N_("the question"),
    "lesson": N_("the lesson"), "role": N_("the role"), "cause": N_("the cause"), "fix": N_("the fix"),
}  # fmt: skip


def correct(project: Project, kind: str, ref: str, text: str, **fields: str) -> Outcome:
    """`fields` are a key file's role, or a lesson's cause and fix."""
    text = existing_path(project, text) if kind == FILE else clean(text, _NAMES.get(kind, N_("the text")))
    values = {name: clean(value, _NAMES[name], required=kind == FILE) for name, value in fields.items()}

    def plan(memory: Memory) -> Planned:
        old = find_live(memory, kind, ref)
        edited = {name: value for name, value in values.items() if fields_of(old)[name] != value}
        changes, item = [changed(old, **edited)] if edited else [], with_fields(old, edited)
        paths = (all_details := AllDetails(memory)).of(old).paths
        new = Placing(project).reworded(item, text, paths, paths, all_details)
        refuse_taken_words(memory, old, new)
        return new, changes + ([Change(item, REWORDED, new.line)] if new != item else [])

    return carry_out(project, "corrected", plan)
