"""A folder whose one memory is OpenCode's state file: reading it and checking it."""

import re

from git_alltoone.audit.recent_history import RecentHistory
from git_alltoone.checks import files as content
from git_alltoone.formats.decoding import BOM, decode_merged, measure
from git_alltoone.formats.templates import empty_file
from git_alltoone.git.status import ask_status
from git_alltoone.importers.documents import read_opencode
from git_alltoone.importers.found import LIVE, Found, Source
from git_alltoone.importers.headings import PROSE, heading_role
from git_alltoone.importers.outline import read_outline
from git_alltoone.locale import _
from git_alltoone.memory.load import read_lines
from git_alltoone.memory.parsed_files import parse_files
from git_alltoone.model import bounds, names
from git_alltoone.model.errors import Unreadable
from git_alltoone.model.findings import WARNING, Broken, Finding
from git_alltoone.model.items import DONE, FILE, GOAL, TASK, Header, by_key, of_kind
from git_alltoone.model.settings import DEFAULTS
from git_alltoone.project import clock
from git_alltoone.project.guesses import language_of
from git_alltoone.project.project import Project
from git_alltoone.project.reading import Reading
from git_alltoone.text.cleaning import quoted
from git_alltoone.text.escaping import escape

STATE = names.OPENCODE_STATE
LINES = 60

_SECTIONS = ("Goal", "Done", "Next", "Decisions", "Open questions", "Files", "Commands")
_SHOWN_DONE = 3


def check(project: Project) -> list[Finding]:
    try:
        return read(project)[1]
    except Broken as broken:
        return broken.findings


def read(project: Project) -> tuple[Reading, list[Finding], RecentHistory]:
    """The state file as if it were our memory. Nothing is written. Raises Broken."""
    from git_alltoone.git.diffs import changes_since
    from git_alltoone.git.revisions import list_commits

    try:
        data = project.files.read(STATE, bounds.HOT_FILE_BYTES) or b""
        if len(data) > bounds.HOT_FILE_BYTES:
            raise Unreadable(STATE, _("is far larger than a state file should be"), "too-large")
        text = decode_merged(STATE, data).removeprefix(BOM).replace("\r\n", "\n")
    except Unreadable as error:
        broken = Broken([content.broken(error)._replace(fix=_("correct {state} by hand", state=STATE))])
        broken.fix = _("{fix}, or ask the user whether to restore it from git", fix=broken.findings[0].fix)
        raise broken from None
    found = read_opencode([Source("STATE.md", text)])
    reading = _reading(project, found)
    findings = [
        f._replace(fix=_("take it out of {state}", state=STATE)) for f in content.secrets({STATE: data})
    ]
    findings += _shape(text)
    findings += [
        Finding(
            content.KEY_FILE_MISSING,
            WARNING,
            _("the key file {text} is not in the project", text=quoted(file.text)),
            _("correct {state} by hand", state=STATE),
        )
        for file in reading.memory.live(FILE)
        if not project.holds(file.text)
    ]
    history = RecentHistory()
    if project.repo and (status := ask_status(project.repo, [STATE])()):
        if status.changes:
            fix = _("git add {state}, and commit", state=STATE)
            findings.append(Finding("uncommitted", WARNING, _("not committed: {state}", state=STATE), fix))
        elif last := "".join(list_commits(project.repo, "HEAD", most=1, paths=[STATE])):
            behind, changed = changes_since(project.repo, last, "HEAD")
            history = RecentHistory("", last, behind, tuple(changed[:20]), len(changed))
    return reading, findings, history


def _reading(project: Project, found: Found) -> Reading:
    live = tuple(by_key(entry.item for entry in found.entries if entry.state == LIVE).values())
    goal = next((item.text for item in of_kind(live, GOAL)), "")
    lang = language_of(" ".join(item.text for item in live if item.kind != FILE))
    done = [entry.item.text for entry in found.entries if (entry.item.kind, entry.state) == (TASK, DONE)]
    # What fits no kind is shown as the handoff's free text is.
    remarks = [" ".join(note.text.replace("\n", ": ", 1).split()) for note in found.notes]
    remarks = [remark.removeprefix("State › ") for remark in remarks]
    prose = "".join(f"{escape(line)}\n\n" for line in (*(f"✓ {t}" for t in done[-_SHOWN_DONE:]), *remarks))
    files = {name: empty_file(name, lang).encode() for name in names.HOT}
    files[names.HANDOFF] += f"\n# STATE.md\n\n{prose}".encode()
    parsed = parse_files(files)
    memory = read_lines(parsed, clock.today())._replace(
        header=Header(project=f"{project.name}, {STATE}"),
        goal=goal,
        hot=tuple(item for item in live if item.kind != GOAL),
    )
    return Reading(files, parsed, memory, DEFAULTS, lang, frozenset())


def _shape(text: str) -> list[Finding]:
    titles = [part.title for part in read_outline(text).root.walk()]
    roles = {heading_role(title) for title in titles} - {"", PROSE}
    spelt = {re.sub(r"^\W+|\W+$", "", title).casefold() for title in titles}
    found = []
    if missing := [s for s in _SECTIONS if s.casefold() not in spelt and heading_role(s) not in roles]:
        message = _("{state} has no section {missing}", state=STATE, missing=", ".join(missing))
        found.append(
            Finding(
                "section-missing", WARNING, message, _("add the heading: ## {missing}", missing=missing[0])
            )
        )
    if (lines := measure(text)[1]) > LINES:
        message = _(
            "{state} has {lines} lines, over its limit of {limit}", state=STATE, lines=lines, limit=LINES
        )
        found.append(
            Finding(
                content.OVER_LIMIT, WARNING, message, _("shorten it, or run: git alltoone import opencode")
            )
        )
    return found
