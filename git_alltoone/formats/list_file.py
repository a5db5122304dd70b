"""A Markdown memory file, read: which of its blocks are items, and of which list."""

from collections import Counter
from functools import lru_cache

from git_alltoone.formats import decision_table, markdown, vocabulary
from git_alltoone.formats.decision_table import Columns
from git_alltoone.formats.decoding import BOM
from git_alltoone.formats.front_matter import read_header, split_front
from git_alltoone.formats.item_lines import as_one, is_struck_out, read_line, says_nothing
from git_alltoone.formats.markdown import BULLET, PARAGRAPH, ROW, Block, Document, Section
from git_alltoone.model import names
from git_alltoone.model.items import (
    DECISION,
    FILE,
    FOLDED,
    GOAL,
    LESSON,
    QUESTION,
    RESOLVED,
    TASK,
    TICKED,
    Header,
    Item,
    View,
)  # fmt: skip
from git_alltoone.model.quick_typing import NamedTuple

HOW = "how"

# The sections that each file knows, in their usual order.
SECTIONS = {
    names.HANDOFF: (GOAL, FILE, DECISION, TASK, QUESTION, LESSON, HOW),
    names.DECISIONS: (DECISION, FOLDED),
    names.QUESTIONS: (QUESTION,),
    names.BACKLOG: (TASK, QUESTION, FILE),
}


class Role(NamedTuple):
    """What a section holds."""

    name: str = ""
    inherited: bool = False  # From a heading above. Here only what is clearly an item counts as one.


class ListedItem(NamedTuple):
    list_name: str
    item: Item


class ListFile(NamedTuple):
    name: str
    front: str  # The byte order mark, and the front matter with all above it.
    document: Document
    roles: tuple[Role, ...]  # One for each section.
    entries: dict[tuple[int, int], ListedItem]  # By section and block, in order.
    view: View

    @property
    def text(self) -> str:
        return self.front + self.document.text()

    @property
    def dated(self) -> bool:
        return self.name != names.HANDOFF

    def has_groups(self, name: str) -> bool:
        """Whether any entry of that list is under a subheading."""
        entries = self.entries.items()
        return any(self.roles[at].inherited for (at, __), entry in entries if entry.list_name == name)

    @property
    def lang(self) -> str:
        votes = Counter(vocabulary.language("headings", section.title) for section in self.document.sections)
        return next((lang for lang, _ in votes.most_common() if lang), "en")


@lru_cache(16)  # A server reads the same long backlog for every request.
def read_list_file(name: str, text: str) -> ListFile:
    """Any other file than those in SECTIONS reads as sections of blocks with no items."""
    front, header = BOM if text.startswith(BOM) else "", Header()
    body = text[len(front) :]
    if name == names.HANDOFF:
        front, body = split_front(text)
        header = read_header(front)
    document = markdown.parse(body)
    roles = _roles(name, document.sections)
    entries: dict[tuple[int, int], ListedItem] = {}
    for at, (section, role) in enumerate(zip(document.sections, roles, strict=True)):
        if role.name not in ("", HOW):
            found = _entries(section, role, dated=name != names.HANDOFF)
            entries |= {(at, block): entry for block, entry in found.items()}
    # A file with nothing in it says nothing, rather than that every item is gone.
    known = [role.name for role in roles if role.name not in ("", HOW)] if document.text().strip() else []
    for place in [place for place, entry in entries.items() if entry.list_name == GOAL][1:]:
        del entries[place]
    return ListFile(name, front, document, roles, entries, View(header, _lists(known, entries)))


def table_columns(section: Section) -> Columns:
    head = next((block for at, block in enumerate(section.blocks) if is_table_head(section, at)), None)
    return decision_table.read_head(head.raw) if head else Columns()


def is_table_head(section: Section, at: int) -> bool:
    block, under = section.blocks[at], section.blocks[at + 1 : at + 2]
    if block.kind != ROW or (at and section.blocks[at - 1].kind == ROW and not block.gap):
        return False
    return any(markdown.is_table_rule(row.raw) for row in under) or decision_table.is_head(block.raw)


def is_placeholder(block: Block) -> bool:
    bullet = markdown.read_bullet(block.raw) if block.kind == BULLET else None
    text = bullet.text if bullet else block.raw.strip()
    return markdown.is_placeholder(text.strip("_*| ")) or bool(bullet and _is_filler(bullet))


def _is_filler(bullet: markdown.Bullet) -> bool:
    return bullet.ticked is None and not bullet.detail and says_nothing(bullet.text)


def _roles(name: str, sections: tuple[Section, ...]) -> tuple[Role, ...]:
    known = SECTIONS.get(name, ())
    said = [_heading_name(name, section.title) if known else "" for section in sections]
    default = Role(known[0] if name in (names.DECISIONS, names.QUESTIONS) else "")
    if default.name and len(sections) > 1 and default.name not in said and said[1] not in known:
        said[1] = default.name  # A file with one job may have any title.
    shallowest: dict[str, int] = {}
    for section, heading in zip(sections, said, strict=True):
        shallowest[heading] = min(section.level, shallowest.get(heading, 6))
    # The backlog has no twin to show what was missed, so a checkbox is a task under any heading.
    stray = TASK if name == names.BACKLOG else ""
    roles = [Role(default.name or stray, inherited=bool(stray or (default.name and default.name in said)))]
    above: list[tuple[int, str]] = []
    for section, heading in zip(sections[1:], said[1:], strict=True):
        above = [parent for parent in above if parent[0] < section.level]
        parent = above[-1][1] if above else stray
        if heading in known and section.level == shallowest[heading]:
            role = Role(heading)
        else:
            role = Role("" if heading == "finished" or parent == GOAL else parent, inherited=True)
        roles.append(role)
        above.append((section.level, role.name))
    return tuple(roles)


def _heading_name(name: str, title: str) -> str:
    starts = tuple(word.casefold() for word in vocabulary.spellings("headings", FOLDED))
    if name == names.DECISIONS and title.casefold().startswith(starts):
        return FOLDED
    return vocabulary.meaning("headings", title)


def _entries(section: Section, role: Role, dated: bool) -> dict[int, ListedItem]:
    found = {}
    if role == Role(TASK, inherited=True) and vocabulary.meaning("words", section.title) == "task group":
        role = Role(TASK)
    columns = table_columns(section) if role.name in (DECISION, FOLDED) else None
    for at, block in enumerate(section.blocks):
        entry = None
        if block.kind == BULLET:
            entry = _bullet_entry(block, role, dated)
        elif block.kind == PARAGRAPH and role.name == GOAL and not is_placeholder(block):
            item = read_line(GOAL, markdown.unwrap(markdown.split_lines(block.raw)), dated)
            entry = item and ListedItem(GOAL, item)
        elif block.kind == ROW and columns and not markdown.is_table_rule(block.raw):
            item = None if is_table_head(section, at) else decision_table.read_decision(block.raw, columns)
            entry = item and ListedItem(role.name, item)
        if entry:
            found[at] = entry
    return found


def _bullet_entry(block: Block, role: Role, dated: bool) -> ListedItem | None:
    bullet = markdown.read_bullet(block.raw)
    if not bullet.text or markdown.is_placeholder(bullet.text) or is_struck_out(bullet.text):
        return None
    if _is_filler(bullet):
        return None
    if role.name == FILE and dated and bullet.ticked is not None:  # Added at the end of the backlog.
        role = Role(TASK)
    if role.name == TASK and bullet.ticked is None and bullet.text.startswith(("✅ ", "✔ ", "✓ ")):
        bullet = bullet._replace(ticked=True, text=bullet.text[2:].strip())
    item = read_line(DECISION if role.name == FOLDED else role.name, bullet.text, dated)
    if item is None:
        return None
    is_clear = {
        TASK: bullet.ticked is not None,
        DECISION: item.date,
        QUESTION: item.date or item.status or item.text.endswith(("?", "？")),
    }
    if role.inherited and not is_clear.get(item.kind, True):
        return None
    list_name = role.name
    if item.kind == TASK and bullet.ticked:
        list_name = TICKED
    elif item.kind == QUESTION and (bullet.ticked or item.status == RESOLVED):
        list_name = RESOLVED
    detail = bullet.detail.replace("\r\n", "\n")
    return ListedItem(
        list_name, item._replace(detail=item.detail + detail.rstrip("\n") + "\n") if detail else item
    )


def _lists(known: list[str], entries: dict[tuple[int, int], ListedItem]) -> dict[str, tuple[Item, ...]]:
    lists: dict[str, dict[str, list[Item]]] = {name: {} for name in known}
    for list_name, item in entries.values():
        lists.setdefault(list_name, {}).setdefault(item.key, []).append(item)
    return {name: tuple(map(as_one, items.values())) for name, items in lists.items()}
