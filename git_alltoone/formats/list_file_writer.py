"""Changes a Markdown memory file's lists and leaves every other byte alone."""

from collections.abc import Collection, Iterable, Mapping

from git_alltoone.formats import decision_table, markdown, vocabulary
from git_alltoone.formats.front_matter import with_header
from git_alltoone.formats.item_lines import write_line
from git_alltoone.formats.list_file import (
    SECTIONS,
    ListFile,
    Role,
    is_placeholder,
    read_list_file,
    table_columns,
)
from git_alltoone.formats.markdown import BULLET, PARAGRAPH, ROW, Block, Document, Section
from git_alltoone.locale import _
from git_alltoone.locale.terms import term
from git_alltoone.model import names
from git_alltoone.model.errors import Unreadable
from git_alltoone.model.items import (
    DECISION,
    FILE,
    FOLDED,
    GOAL,
    OPEN,
    QUESTION,
    TASK,
    Header,
    Item,
    Items,
    by_key,
)  # fmt: skip
from git_alltoone.text.order import longest_rising

Place = tuple[int, int]  # A section, and a block in it.


def rewrite(
    list_file: ListFile,
    lists: Mapping[str, Items],
    lang: str,
    header: Header | None = None,
    nested: Collection[str] = (),
) -> str:
    """The file's text with these lists, and this header. Lists that are not named stay as they are.

    So do the lines under an item, which only one twin may have, unless its key is in `nested`.
    """
    eol = markdown.line_end(list_file.text)
    for name in SECTIONS[list_file.name]:
        if Role(name) not in list_file.roles and by_key(lists.get(name, ())).keys() - by_key(
            list_file.view.of(name)
        ):
            list_file = _with_section(list_file, name, lang, eol)
    edit = _Edit(list_file, lang, eol)
    for name, wanted in lists.items():
        edit.set_list(name, wanted, nested)
    front = with_header(list_file.front, header) if header else list_file.front
    return front + edit.document().text()


def verify(name: str, text: str, lists: Mapping[str, Items]) -> None:
    """Refuses a text that would not read back as written, as odd Markdown around a list can cause."""
    view = read_list_file(name, text).view
    for list_name, wanted in lists.items():
        found, keys = list(by_key(view.of(list_name))), list(by_key(wanted))
        if found != keys and (list_name == TASK or set(found) != set(keys)):
            cause = _(
                "its {kind} list can't be changed without altering what the text around it means",
                kind=term(list_name),
            )
            raise Unreadable(
                name, cause, fix=_("close any open code fence or comment in {name}, and try again", name=name)
            )


def join(blocks: Iterable[tuple[Block, bool]], eol: str) -> tuple[Block, ...]:
    """Spaces the blocks that are flagged as having a new neighbour above, so that each stays itself."""
    joined: list[Block] = []
    for block, is_new_pair in blocks:
        if joined and is_new_pair:
            above = joined[-1] = _ended(joined[-1], eol)
            if above.kind != block.kind or block.kind == PARAGRAPH:
                block = block._replace(gap=block.gap or eol)
        if joined and block.kind == joined[-1].kind == BULLET and block.raw[0] in " \t":
            block = block._replace(raw=markdown.as_sibling(joined[-1].raw, block.raw))
        joined.append(block)
    return tuple(joined)


def assemble(sections: Iterable[Section], tail: str, eol: str) -> Document:
    """Ends every line that is no longer the last."""
    result = list(sections)
    for at, section in enumerate(result):
        if section.heading and not section.heading.endswith("\n") and (section.blocks or result[at + 1 :]):
            section = section._replace(heading=section.heading + eol)
        if section.heading[:1].isspace() and at and result[at - 1].blocks:
            above = result[at - 1].blocks[-1]
            if above.kind == BULLET:  # It would take in a heading that is indented under it.
                section = section._replace(heading=markdown.as_sibling(above.raw, section.heading))
        if section.blocks and at + 1 < len(result):
            section = section._replace(blocks=(*section.blocks[:-1], _ended(section.blocks[-1], eol)))
        result[at] = section
    return Document(tuple(result), tail)


def _ended(block: Block, eol: str) -> Block:
    return block if block.raw.endswith("\n") else block._replace(raw=block.raw + eol)


def _with_section(list_file: ListFile, name: str, lang: str, eol: str) -> ListFile:
    sections, order = list(list_file.document.sections), SECTIONS[list_file.name]
    known = [at for at, role in enumerate(list_file.roles) if at and role.name and not role.inherited]
    later = [at for at in known if order.index(list_file.roles[at].name) > order.index(name)]
    level = sections[(later or known)[0]].level if known else 1 + (list_file.name == names.BACKLOG)
    level = min(level + (name == FOLDED), 6)
    at = later[0] if later else len(sections)
    heading = f"{'#' * level} {vocabulary.word('headings', name, lang)}{eol}"
    sections.insert(at, Section(eol if list_file.text.strip() else "", heading, level, "", ()))
    return read_list_file(
        list_file.name, list_file.front + assemble(sections, list_file.document.tail, eol).text()
    )


class _Edit:
    def __init__(self, list_file: ListFile, lang: str, eol: str) -> None:
        self.list_file, self.lang, self.eol = list_file, lang, eol
        self.removed: set[Place] = set()
        self.replaced: dict[Place, Block] = {}
        self.inserted: dict[Place, list[Block]] = {}  # Above the block at that place.

    def set_list(self, name: str, wanted: Items, nested: Collection[str]) -> None:
        places = [place for place, entry in self.list_file.entries.items() if entry.list_name == name]
        first: dict[str, Place] = {}
        for place in places:
            first.setdefault(self.list_file.entries[place].item.key, place)
        items = by_key(wanted)
        staying = [first[key] for key in items if key in first]
        is_ordered = name == TASK or (name in (QUESTION, FILE) and not self.list_file.has_groups(name))
        kept = self._in_order(staying) if is_ordered else set(staying)
        self.removed |= set(places) - kept
        if not items:
            return
        # Only a task's place needs a subsection. Other new items stay out, as its title may not fit them.
        home = [place for place in places if name == TASK or not self.list_file.roles[place[0]].inherited]
        is_growing = len(staying) < len(items)
        spot = home[0] if home else self._first_spot(name) if is_growing else places[0]
        style = self._block(home[0]) if home else None
        old = by_key(self.list_file.view.of(name))
        for key, item in items.items():
            if key not in first:
                takes_a_place = name == TASK and spot in self.removed and spot in self.list_file.entries
                self._insert(spot, name, item, self._block(spot) if takes_a_place else style)
                continue
            place = first[key]
            was, block = self.list_file.entries[place].item, self._block(place)
            detail = item.detail if key in nested else old[key].detail
            if block.kind == BULLET and (self._differs(was, item) or was.detail != detail):
                item = item._replace(detail=detail, date=was.date)
                block = self._bullet(item, block)._replace(gap=block.gap)
            if place in kept:
                self.replaced[place] = block
                if name == TASK or not self.list_file.roles[place[0]].inherited:
                    spot = place[0], place[1] + 1
            else:
                self.inserted.setdefault(spot, []).append(block._replace(gap=""))

    def document(self) -> Document:
        touched = {section for section, __ in (*self.removed, *self.replaced, *self.inserted)}
        sections = [
            section._replace(blocks=self._blocks(at)) if at in touched else section
            for at, section in enumerate(self.list_file.document.sections)
        ]
        return assemble(sections, self.list_file.document.tail, self.eol)

    def _in_order(self, places: list[Place]) -> set[Place]:
        """The items that need not move. Those that somebody put under subheadings stay there if they can."""
        kept = longest_rising(places)
        grouped = longest_rising(place for place in places if self.list_file.roles[place[0]].inherited)
        if grouped <= kept:
            return kept
        first = min(grouped)
        return grouped | longest_rising(place for place in places[: places.index(first)] if place < first)

    def _blocks(self, section: int) -> tuple[Block, ...]:
        old = self.list_file.document.sections[section].blocks
        blocks: list[tuple[Block, bool]] = []
        is_new_pair = False
        for at in range(len(old) + 1):
            for block in self.inserted.get((section, at), []):
                blocks.append((block, is_new_pair := True))
            if (section, at) in self.removed:
                is_new_pair = True
            elif at < len(old):
                block = self.replaced.get((section, at), old[at])
                follows_its_kind = is_new_pair and blocks and blocks[-1][0].kind == block.kind != PARAGRAPH
                blocks.append((block._replace(gap="") if follows_its_kind and not at else block, is_new_pair))
                is_new_pair = False
        if blocks:  # The space under the heading stays as it was.
            gap = old[0].gap if old else self.eol * self.list_file.dated
            blocks[0] = blocks[0][0]._replace(gap=gap), False
        return join(blocks, self.eol)

    def _block(self, place: Place) -> Block:
        return self.list_file.document.sections[place[0]].blocks[place[1]]

    def _first_spot(self, name: str) -> Place:
        at = self.list_file.roles.index(Role(name))
        blocks = self.list_file.document.sections[at].blocks
        placeholders = [(at, index) for index, block in enumerate(blocks) if is_placeholder(block)][:1]
        self.removed.update(placeholders)
        peers = [index for index, block in enumerate(blocks) if block.kind == (BULLET, ROW)[name == DECISION]]
        if peers and name not in (GOAL, FILE):
            return at, peers[-1] + 1
        return placeholders[0] if placeholders else (at, 0 if name in (GOAL, FILE) else len(blocks))

    def _differs(self, was: Item, item: Item) -> bool:
        if item.kind == QUESTION and (self.list_file.dated or was.status):
            return (was.status or OPEN) != (item.status or OPEN)
        return item.kind == FILE and was.reason != item.reason

    def _insert(self, spot: Place, name: str, item: Item, style: Block | None) -> None:
        section = self.list_file.document.sections[spot[0]]
        blocks = self.inserted.setdefault(spot, [])
        if name == GOAL:
            blocks.append(Block(PARAGRAPH, "", write_line(item, False, self.lang) + self.eol))
        elif name == DECISION and (style.kind == ROW if style else not self.list_file.dated):
            has_table = blocks or any(block.kind == ROW for block in section.blocks)
            rows = [] if has_table else decision_table.write_head(self.lang)
            rows.append(decision_table.write_decision(item, table_columns(section)))
            blocks += [Block(ROW, "", row + self.eol) for row in rows]
        else:
            blocks.append(self._bullet(item, style))

    def _bullet(self, item: Item, style: Block | None) -> Block:
        """In the indentation and with the marker of its neighbours."""
        model = style.raw if style and style.kind == BULLET else "-"
        indent = markdown.margin(model)
        marker = model.lstrip()[0] if model.lstrip()[0] in "*+" else "-"
        box = "[ ] " if item.kind == TASK else ""
        line = f"{indent}{marker} {box}{write_line(item, self.list_file.dated, self.lang)}\n"
        return Block(BULLET, "", (line + nested(item.detail, indent)).replace("\n", self.eol))


def nested(detail: str, indent: str = "") -> str:
    """`detail`, indented enough to belong to a bullet that has this indentation."""
    lines = markdown.split_lines(detail)
    enough = all(line.startswith((indent + "  ", indent + "\t")) for line in lines if line.strip())
    return detail if enough else "".join(f"{indent}  {line}" if line.strip() else line for line in lines)
