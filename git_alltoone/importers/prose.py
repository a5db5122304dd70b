"""Any free-form Markdown. Only a heading or a checkbox makes an item; all other text becomes notes."""

import re
import textwrap
from collections.abc import Sequence

from git_alltoone.formats import markdown
from git_alltoone.formats.markdown import BULLET, PARAGRAPH, ROW, Block
from git_alltoone.importers import cues, headings, records
from git_alltoone.importers.boxes import BOX, with_plain_boxes
from git_alltoone.importers.found import LIVE, UNCLEAR, Found, FoundItem, Source, words
from git_alltoone.importers.headings import ASIDE, FOCUS, PROSE
from git_alltoone.importers.lines import decision, goal, read_entries, shortened
from git_alltoone.importers.listed_twice import in_its_group, with_ticks_kept
from git_alltoone.importers.outline import (
    Outline,
    Part,
    block_text,
    flattened,
    own_fields,
    read_outline,
    split_field,
    units_of,
)
from git_alltoone.importers.sections import Scope, section_entries
from git_alltoone.importers.tables import read_table
from git_alltoone.locale import _
from git_alltoone.model.items import (
    DECISION,
    DONE,
    DROPPED,
    FILE,
    GOAL,
    LESSON,
    QUESTION,
    RESOLVED,
    REVOKED,
    TASK,
)
from git_alltoone.model.notes import Note
from git_alltoone.text.dates import day_in

_DEEPEST = 8
_EMPTY_BOX = rf"(?:[{cues.OPEN_MARKS}]\ufe0f?|\**TODO\**:\**) *"
_NEXT = ("next", "next step", "next steps", "next action", "следующий шаг", "следующие шаги", "下一步")
_STATEMENTS = {"": (*_NEXT, "decision", "决策"), FOCUS: (*_NEXT, "decision", "决策"), PROSE: _NEXT}
_REMARKS = (
    r"(?:no|none|nothing|all|this (?:file|section|document)|records of|этот файл|нет)\b|"
    r"暂无|无(?![线法障限缝状头])"
)
_BOLD_OPENING = r"\*\*[^*\n]+\*\*\W*\w"
_KINDS = {DONE: TASK, FOCUS: TASK} | {kind: kind for kind in (TASK, DECISION, QUESTION, FILE, LESSON)}


def read_prose(source: Source, ref: str, role: str = "") -> Found:
    """`role` is what the file holds where no heading says otherwise."""
    outline = read_outline(with_plain_boxes(source.text))
    reader = _Reader(ref, outline, set())
    reader.read(source.name, role)
    if boxes := {entry.state for entry in reader.entries if entry.is_boxed and entry.item.kind == TASK}:
        reader = _Reader(ref, outline, boxes)
        reader.read(source.name, role)
    unclear = [entry.item for entry in reader.entries if entry.state == UNCLEAR]
    doubts = [f"{source.name}: {item.text}" for item in unclear if item.kind != DECISION]
    entries = with_ticks_kept([entry for entry in reader.entries if entry.state != UNCLEAR])
    unsorted = tuple(f"{source.name}: {title}" for title in dict.fromkeys(reader.unsorted))
    return Found(
        entries,
        reader.notes,
        doubts,
        unsorted=unsorted,
        passed=[f"{source.name}: {text}" for text in reader.unboxed],
    )


def _last_session(part: Part, scope: Scope) -> str:
    return max([scope.session, *(_last_session(sub, scope.under(sub.title)) for sub in part.parts)])


class _Reader:
    def __init__(self, ref: str, outline: Outline, boxes: set[str]) -> None:
        """`boxes` has the states of the file's tasks that have a checkbox."""
        self.outline, self.boxes = outline, boxes
        self.unboxed: list[str] = []  # What would be a task in a file without them.
        self.ref, self.last_session = ref, _last_session(outline.root, Scope())
        self.title = outline.root.parts[0] if len(outline.root.parts) == 1 else None
        self.entries: list[FoundItem] = []
        self.notes: list[Note] = []
        self.unsorted: list[str] = []  # The titles of the sections that gave notes and no item.
        self.headings: list[str] = []  # Those that say something which no item or note carries.

    def read(self, name: str, role: str) -> None:
        self.keep([], self.outline.front, "")
        status = self.outline.fields.get("status", "")
        self.part(
            self.outline.root, Scope(role, state=UNCLEAR if cues.hints_at_finished(status) else LIVE), []
        )
        self.keep([name], "\n".join(dict.fromkeys(self.headings)), "")

    def _is_outranked(self, entry: FoundItem, scope: Scope) -> bool:
        """Where a file has checkboxes, they are its tasks.

        If none is open they may be only a log, and a list right under `Next steps` still counts.
        """
        if not self.boxes or entry.is_boxed or (entry.item.kind, entry.state) != (TASK, LIVE):
            return False
        if LIVE not in self.boxes and not scope.group and not scope.is_from_title:
            return False
        if not scope.is_from_title:
            self.unboxed.append(entry.item.text)
        return True

    def keep(self, titles: list[str], text: str, day: str) -> None:
        if text.strip():
            whole = f"{' › '.join(titles)}\n{text.strip()}".strip()
            self.notes.append(Note(whole, at=day, ref=self.ref))

    def part(self, part: Part, outer: Scope, titles: list[str]) -> None:
        entries, notes, unsorted = len(self.entries), len(self.notes), len(self.unsorted)
        scope, titles = (outer.under(part.title), [*titles, part.title]) if part.title else (outer, titles)
        is_title = part is self.title
        if is_title and part.parts and not headings.names_a_file(part.title):
            scope = outer._replace(day=scope.day, state=scope.state)
        elif is_title and part.parts:
            scope = scope._replace(is_from_title=True)
        if cues.ends_the_whole(records.field(own_fields(part), "status")):
            scope = scope._replace(state=scope.state or UNCLEAR)
        if found := [e for e in section_entries(part, outer, scope) if not self._is_outranked(e, scope)]:
            self.entries += found
            # All of it tells about what was found, unless it is a whole log that opens with a record.
            is_log = not scope.group and scope.role == DECISION and headings.is_only_a_role(part.title)
            self.keep(titles, "".join(block.gap + block.raw for block in part.blocks), scope.day)
            scope = (
                scope
                if is_log or not words(part.title) - words(scope.day)
                else scope._replace(role=PROSE, group="")
            )
        else:
            self.keep(titles, self._blocks(part.blocks, scope, 0), scope.day)
        if len(self.notes) > notes and len(self.entries) == entries and scope.role != ASIDE:
            self.unsorted.append(part.title or _("the opening"))
        for sub in part.parts:
            is_taken = found and records.is_field(sub.title) and not records.field(own_fields(part), "choice")
            self.part(sub, Scope(ASIDE, day=scope.day) if is_taken else scope, titles)
        if part.title and not is_title and len(self.entries) == entries and self.unsorted[unsorted:]:
            self.unsorted[unsorted:] = [part.title]  # It stands for its subsections.
        is_carried = len(self.notes) > notes or _holds(self.entries[entries:], part.title)
        if not is_carried and not headings.is_only_a_role(part.title):
            self.headings.append(part.title)

    def _blocks(self, blocks: Sequence[Block], section: Scope, depth: int) -> str:
        """Takes the items, and returns every block that says more than they do."""
        left, scope = "", section
        units = list(units_of(blocks))
        has_list = any(unit.kind in (BULLET, ROW) for unit in units)
        points = _bold_points(units) if section.role in (TASK, DECISION) else []
        for at, block in enumerate(units):
            start, said = len(self.entries), block.raw
            if block.kind == PARAGRAPH:
                if at and units[at - 1].kind == BULLET:
                    scope = section  # A label reaches to the end of its list.
                is_alone = block in points or not (has_list or at or depth)
                self._paragraph(block, scope, is_alone, is_first=not at)
                last_line = block.raw.rstrip().rpartition("\n")[2]
                if last_line.endswith((":", "：")) and not cues.label_of(last_line):
                    scope = section.led_into(last_line)
                elif label := cues.label_of(last_line):
                    scope = section.under(label)
                    said = (
                        ""
                        if headings.is_only_a_role(text := block_text(block)) and cues.label_of(text)
                        else said
                    )
            elif block.kind == BULLET:
                self._bullet(block, scope, depth, is_alone=len(units) == 1)
                said = re.sub(r"(?m)^\s*(?:[-*+]|\d+[.)])?\s*(?:\[[xXхХ]])?", "", said)
            elif block.kind == ROW and scope.role != ASIDE:
                kind = "" if scope.role == FOCUS else _KINDS.get(scope.role, "")
                entries, rows = read_table(kind, markdown.split_lines(block.raw))
                self._add(entries, scope)
                said = "".join(rows) if kind else said
            elif not words(said) and not said.lstrip().startswith(("`", "~")):
                continue
            is_blank = markdown.is_placeholder(block_text(block)) and cues.says_nothing(block_text(block))
            if not is_blank and not (
                _holds(self.entries[start:], said) and (said != block.raw or words(said))
            ):
                left += block.gap + block.raw
        return left

    def _paragraph(self, block: Block, scope: Scope, is_alone: bool, is_first: bool) -> None:
        text = block_text(block)
        fields = [
            (scope.under(name), value) for name, value in own_fields(Part("", 0, (block,), [])) if value
        ]
        if named := [
            (inner, value) for inner, value in fields if not inner.group and inner.role != scope.role
        ]:
            for inner, value in named:
                self._statement(value, inner)
        elif not scope.group and (is_alone or (is_first and scope.role == GOAL)):
            self._statement(text, scope)

    def _statement(self, text: str, scope: Scope) -> None:
        """A sentence that stands for its whole section."""
        is_remark = re.match(rf"(?i)[\W_]*(?:{_REMARKS})", text)
        if (
            is_remark
            or cues.is_pointer(text)
            or text.endswith((":", "："))
            or cues.label_of(text)
            or cues.says_nothing(text)
        ):
            return
        if scope.role == GOAL and not (markdown.is_placeholder(text) or cues.is_blank_to_fill(text)):
            self.entries.append(goal(text))
        elif scope.role in (TASK, DONE, DECISION) or (scope.role == QUESTION and text.endswith(("?", "？"))):
            for step in cues.numbered_steps(text):
                self._add(read_entries(_KINDS[scope.role], step), scope)

    def _bullet(self, block: Block, scope: Scope, depth: int, is_alone: bool) -> None:
        ticked, text, detail = markdown.read_bullet(block.raw)
        name, value = split_field(text)
        if scope.role == ASIDE or depth > _DEEPEST or (ticked is None and cues.is_attribute(name)):
            return
        is_boxed = ticked is not None or bool(BOX.match(text))
        if ticked is None and (box := re.match(_EMPTY_BOX, text)):
            ticked, text = False, text[box.end() :]
        elif ticked is None and value and name in _STATEMENTS.get(scope.role, ()):
            self._statement(value, scope.under(name))
            return
        nested = markdown.parse(textwrap.dedent(detail.expandtabs(4))).sections[0].blocks
        kind = _KINDS.get(scope.role, "")
        if ticked is not None and kind != QUESTION and not (ticked and kind == DECISION):
            kind = TASK
        has_boxes = any(markdown.read_bullet(b.raw).ticked is not None for b in nested if b.kind == BULLET)
        label = cues.label_of(text) if nested else ""
        if ticked is None and (has_boxes or label) and kind in ("", TASK, QUESTION, FILE):
            inner = (scope._replace(role=TASK) if scope.role == FOCUS else scope).under(label or text)
            self._blocks(nested, inner._replace(group="") if kind == QUESTION else inner, depth + 1)
            return
        if scope.role == GOAL and ticked is None and is_alone and not scope.group:
            self._statement(text, scope)
        if kind == LESSON and label:
            text = f"{label}: {flattened(detail)}"
        entries = read_entries(kind, text, ticked, in_a_log=scope.role == FOCUS) if kind else []
        fields = own_fields(Part("", 0, nested, []))
        if kind == DECISION and entries:
            why = records.field(fields, "why") or (flattened(detail) if label else "")
            if scope.group and cues.is_explanation(text):
                return
            if label and nested and all(cues.is_undecided(block_text(each)) for each in nested):
                return
            if records.field(fields, "choice"):
                entries = [records.read_record(label or text, fields)]
            elif why and entries[0].item.kind == DECISION:
                entries = [entries[0]._replace(item=decision(label or text, why))]
        entries = [
            entry._replace(group=scope.group, is_boxed=is_boxed or (ticked is False and bool(self.boxes)))
            for entry in entries
        ]
        if kind in (TASK, DECISION) and ticked is None and scope.group and not day_in(scope.group):
            entries = list(map(in_its_group, entries))
        if kind in (TASK, QUESTION) and records.is_settled(fields):
            scope = scope._replace(state=DONE)
        elif ticked is False and scope.state != LIVE:
            scope = scope._replace(state=UNCLEAR)  # The box and the heading disagree.
        self._add(entries, scope if ticked is None else scope._replace(session=""))
        if has_boxes:
            state = UNCLEAR if ticked or scope.state else LIVE
            self._blocks(nested, Scope(PROSE, shortened(text, 60), state, scope.day), depth + 1)

    def _add(self, entries: list[FoundItem], scope: Scope) -> None:
        for entry in entries:
            item, state = entry.item, entry.state
            if item.kind in (TASK, QUESTION):
                # In a log of sessions, what was next on an earlier day has most likely been done since.
                state = state or scope.state or (UNCLEAR if "" < scope.session < self.last_session else LIVE)
                state = RESOLVED if (item.kind, state) == (QUESTION, DONE) else state
            elif item.kind == DECISION and scope.state == DROPPED:
                state = REVOKED
            if item.kind in (DECISION, QUESTION, LESSON):
                item = item._replace(date=item.date or scope.day)
            entry = entry._replace(item=item, state=state, ended=entry.ended or scope.day)
            if not self._is_outranked(entry, scope):
                self.entries.append(entry)


def _bold_points(units: list[Block]) -> list[Block]:
    """Several paragraphs that each open with a name in bold are a list without bullets."""
    points = [
        unit
        for unit in units
        if unit.kind == PARAGRAPH
        and re.match(_BOLD_OPENING, unit.raw.partition("\n")[0])
        and not cues.is_attribute(split_field(block_text(unit))[0])
    ]
    return points if len(points) > 1 else []


def _holds(entries: list[FoundItem], text: str) -> bool:
    """Whether the items carry every word of the text."""
    items = (entry.item for entry in entries if entry.state != UNCLEAR)
    return words(text) <= words(" ".join(f"{item.text} {item.reason} {item.date}" for item in items))
