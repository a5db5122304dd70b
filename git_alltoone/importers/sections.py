"""Items that take up a whole section: its heading names them, and its fields say the rest."""

import re
from typing import NamedTuple

from git_alltoone.formats.markdown import BULLET, PARAGRAPH, ROW, Block, read_bullet
from git_alltoone.importers import cues, headings, records
from git_alltoone.importers.found import LIVE, UNCLEAR, FoundItem
from git_alltoone.importers.headings import ASIDE, FOCUS, PROSE, heading_role
from git_alltoone.importers.lines import goal, read_entries
from git_alltoone.importers.outline import Part, block_text, opening, own_fields, split_field
from git_alltoone.model.items import DECISION, DONE, GOAL, QUESTION, RESOLVED, TASK
from git_alltoone.text.dates import day_in


class Scope(NamedTuple):
    role: str = ""
    group: str = ""  # The subheading or label between the line and the heading that gave the role.
    state: str = LIVE
    day: str = ""
    session: str = ""  # The day of the log entry that a list of tasks belongs to.
    is_from_title: bool = False  # Whether only the file's title gave the role.

    def under(self, title: str) -> "Scope":
        role = heading_role(title, by_subject=self.role in ("", PROSE, FOCUS))
        day = day_in(title) or self.day
        if self.role == ASIDE:
            return self._replace(day=day)
        state, bare = cues.marked_state(title)
        if not role:
            hint = UNCLEAR if self.role in (TASK, QUESTION) and cues.hints_at_finished(title) else LIVE
            group = bare.strip("*_:： ") or self.group
            inherited = "" if self.role == FOCUS else self.role
            return self._replace(role=inherited, group=group, state=state or self.state or hint, day=day)
        if title.lstrip("*").startswith(tuple(cues.TICKS)):
            state = LIVE  # A tick in front of "Next steps" is an ornament.
        state = DONE if role == DONE else state or (UNCLEAR if self.state else LIVE)
        if role == DONE and self.role == QUESTION:
            role = QUESTION
        return Scope(role, "", state, day, day if role in (TASK, DONE) else "")

    def led_into(self, sentence: str) -> "Scope":
        """Below a sentence that ends in a colon. It may say that the list is of another kind."""
        last = re.split(r"[.!?] |。", sentence)[-1]
        role = heading_role(last, by_subject=False)
        is_past = (
            cues.tells_of_the_past(sentence, in_a_log=True)
            or cues.hints_at_finished(sentence)
            or (role != TASK and cues.tells_what_exists(last))
        )
        if self.role in (FOCUS, DECISION) and (role == PROSE or (is_past and self.role == FOCUS)):
            return self._replace(role=PROSE)
        is_new = role in (TASK, QUESTION, DECISION) and self.role in ("", PROSE)
        return self._replace(role=role, group="") if is_new else self


def section_entries(part: Part, outer: Scope, scope: Scope) -> list[FoundItem]:
    """`outer` holds above the section's heading, and `scope` below it."""
    if scope.role == ASIDE:
        return []
    name, value = split_field(part.title)
    if name and value and headings.named_role(name) == GOAL:
        return [goal(value)]
    if scope.group and scope.role in (TASK, QUESTION):
        return _task_or_question(part, scope)
    is_named = bool(re.match(r"(?i)\W*(?:adr[ _-]*\d|(?:decision|решение|决策)[ #\d]*[:：] *\S)", part.title))
    is_details = headings.named_role(part.title) == PROSE and not records.field(own_fields(part), "choice")
    is_record = outer.role == DECISION and not is_details and not headings.is_only_a_role(part.title)
    if is_named or is_record or scope.role == DECISION:
        return _decisions(part, scope, is_named) or _decision_in_words(part, scope)
    return []


def _task_or_question(part: Part, scope: Scope) -> list[FoundItem]:
    """A subheading over a list only groups it. One that is numbered, asks, or has text is an item."""
    fields = own_fields(part)
    status = records.field(fields, "status")
    bullets = [block_text(block) for block in part.blocks if block.kind == BULLET]
    has_list = part.parts or any(not cues.is_attribute(split_field(text)[0]) for text in bullets)
    number = re.match(r"\d+[.)] +", scope.group)
    is_told = scope.role == TASK and all(b.kind != ROW for b in part.blocks) and bool(opening(part))
    asks = scope.role == QUESTION and scope.group.endswith(("?", "？"))
    is_explained = number and part.blocks[:1] and _is_explanation(part.blocks[0]) and not _has_boxes(part)
    if (has_list and not is_explained) or not (status or number or is_told or asks):
        return []
    if is_told and (cues.says_nothing(opening(part)) or cues.is_pointer(opening(part))):
        return []
    state = cues.status_state(status) if status else scope.state
    if scope.role == QUESTION and (state not in (LIVE, UNCLEAR) or records.is_settled(fields)):
        state = RESOLVED
    title = scope.group[number.end() :] if number else scope.group
    if is_told and not (status or number) and len(title.split()) < 3:
        title = f"{title}: {opening(part)}"  # `Short term` is no task without its text.
    return [entry._replace(state=state, ended=scope.day) for entry in read_entries(scope.role, title)]


def _is_explanation(block: Block) -> bool:
    """A list below such a paragraph gives details of one task, and not several tasks."""
    text = block_text(block)
    is_own_sentence = not cues.is_attribute(split_field(text)[0]) and not text.endswith((":", "："))
    return block.kind == PARAGRAPH and is_own_sentence


def _has_boxes(part: Part) -> bool:
    return any(read_bullet(block.raw).ticked is not None for block in part.blocks if block.kind == BULLET)


def _decisions(part: Part, scope: Scope, is_named: bool) -> list[FoundItem]:
    own = own_fields(part)
    if not is_named and not own and any(map(_is_a_record, part.parts)):
        return []  # The heading only gathers records, as a day's does.
    fields = own if records.field(own, "choice") else records.record_fields(part)
    starts = [at for at, (name, value) in enumerate(fields) if value and records.means("choice", name)]
    if len(starts) > 1 and not is_named:
        return [
            records.read_record("", each, scope.day)
            for each in _rounds(fields)
            if records.field(each, "choice")
        ]
    is_heading_only = not is_named and scope.role == DECISION and not scope.group
    title = "" if is_heading_only or not re.search(r"[^\W\d_]{2}", part.title) else part.title
    if records.is_field(part.title) and not is_named and not starts and records.field(own, "why"):
        statement = opening(part)
        return [] if split_field(statement)[0] else [records.read_record(statement, own, scope.day)]
    bullets = (block_text(block) for block in part.blocks if block.kind == BULLET)
    if is_heading_only and any(text and not split_field(text)[0] for text in bullets):
        return []
    if not title and any(
        headings.heading_role(sub.title) == DECISION and len(sub.blocks) > 1 for sub in part.parts
    ):
        return []
    is_list = not fields and any(block.kind == BULLET for block in part.blocks)
    is_titled = (
        title and scope.role == DECISION and not is_list and (day_in(title) or records.field(fields, "why"))
    )
    if not starts and (is_named or is_titled) and (said := records.field(own, "description")):
        fields = [*fields, ("decision", said)]
    elif not starts and (is_named or is_titled) and not records.field(fields, "why"):
        fields = [*fields, ("why", records.rules(part))]
    return [records.read_record(title, fields, scope.day)] if starts or is_named or is_titled else []


def _is_a_record(part: Part) -> bool:
    return not records.is_field(part.title) and bool(records.field(own_fields(part), "choice"))


def _decision_in_words(part: Part, scope: Scope) -> list[FoundItem]:
    """A subheading among decisions, with no fields. One that names a topic leaves its list to speak."""
    if scope.role != DECISION or not scope.group or part.parts or not (text := opening(part)):
        return []
    if cues.is_undecided(text) or cues.is_undecided(scope.group) or cues.says_nothing(text):
        return []
    fields = [(name, value) for name, value in own_fields(part) if records.means("status", name)]
    if cues.states_a_choice(re.sub(r"^[\W\d]+", "", scope.group)):
        return [records.read_record(part.title, [*fields, ("why", records.rules(part))], scope.day)]
    is_one = re.match(r"\W*(?:[A-Z]{1,3}-?)?\d", scope.group) or all(b.kind == PARAGRAPH for b in part.blocks)
    if is_one and all(block.kind != ROW for block in part.blocks):
        return [records.read_record(part.title, [*fields, ("decision", records.rules(part))], scope.day)]
    return []


def _rounds(fields: list[tuple[str, str]]) -> list[list[tuple[str, str]]]:
    """A name that comes round again starts the next record."""
    rounds: list[dict[str, str]] = [{}]
    for name, value in fields:
        if name in rounds[-1]:
            rounds.append({})
        rounds[-1][name] = value
    return [list(each.items()) for each in rounds]
