"""The screens that show memory as it stands: Now, one item in full, and the briefing."""

from flask import Blueprint, g, request

from git_alltoone.briefing.model import Overview
from git_alltoone.briefing.opening import for_a_chat, opening
from git_alltoone.briefing.resume import laid_out, resume_either
from git_alltoone.briefing.size_limit import CAP, Briefing
from git_alltoone.hints.speaking import preview
from git_alltoone.memory.limits import Gauge, gauges
from git_alltoone.memory.refs import NoMatch, find_any
from git_alltoone.memory.task_board import Task
from git_alltoone.model.changes import NOTE
from git_alltoone.model.findings import Finding
from git_alltoone.model.items import DECISION, FILE, LESSON, QUESTION, TASK, Closed, Item, by_key
from git_alltoone.model.notes import CONVENTION
from git_alltoone.project.reading import Reading
from git_alltoone.pull_requests.gather import waiting_changes
from git_alltoone.tasks.page_picture import draw
from git_alltoone.text.packages import read_line
from git_alltoone.web.request import page, visit

pages = Blueprint("now", __name__)


@pages.get("/")
def show() -> str:
    here = visit()
    overview = _overview()
    reading, board = overview.reading, overview.shared.board
    budgets: dict[str, list[Gauge]] = {}
    for gauge in () if here.sight.absence else gauges(reading.memory, reading.parsed.texts, reading.settings):
        budgets.setdefault(gauge.path, []).append(gauge)
    packages = _tasks_by_package(board.tasks)
    package = request.args.get("package", "")
    shown = {*here.fresh, *(task.item.key for task in packages.get(package, board.tasks))}
    tasks = [task for task in board.tasks if task.item.key in shown]
    unstarted = [task for task in tasks if not (task.claim or task.closed_in)]
    return _page(
        "now.html",
        overview,
        groups={
            "started": [task for task in tasks if task.claim and not task.closed_in],
            "ready": [task for task in unstarted if not task.is_blocked],
            "blocked": [task for task in unstarted if task.is_blocked],
            "closed_elsewhere": [task for task in tasks if task.closed_in],
        },
        packages=packages,
        package=package if package in packages else "",
        picture=draw(board.tasks, here.limit("drawn", 12)),
        pinned=_pinned(overview),
        ungathered=[] if here.sight.absence else waiting_changes(here.project()),
        budgets=budgets,
        tightest_of=lambda some: max(some, key=lambda gauge: gauge.used / gauge.limit),
    )


@pages.get("/item")
def show_item() -> str:
    """An old id leads to the item's present wording, and a closed item says how it ended."""
    here = visit()
    overview = _overview()
    try:
        found = find_any(
            overview.reading.memory, (TASK, DECISION, QUESTION, FILE, LESSON), request.args.get("id", "")
        )
    except NoMatch:
        return _page("item.html", overview, item=None)
    item, board = found.item if isinstance(found, Closed) else found, overview.shared.board
    return _page(
        "item.html",
        overview,
        item=item,
        can_change=not (isinstance(found, Closed) or here.sight.absence),
        can_reopen=not here.sight.absence,
        ending=found if isinstance(found, Closed) else None,
        task=board.task(item) if item.kind == TASK else None,
        picture=draw(board.tasks, here.limit("drawn", 12), around=item),
    )


@pages.get("/briefing")
def show_briefing() -> str:
    """As `resume` prints it, or as the hook gives it to a new chat."""
    here = visit()
    overview = _overview()
    by_hook = request.args.get("by") == "hook" and not here.sight.absence
    if not by_hook:
        briefing = laid_out(overview)
    elif overview.reading.settings["session_start"] == "opening":
        briefing = Briefing(opening(here.project(), overview), [])
    else:
        briefing = for_a_chat(here.project(), overview)
    prompt = "" if here.sight.absence else request.args.get("prompt", "").strip()
    return page(
        "briefing.html",
        briefing=briefing,
        by_hook=by_hook,
        size=len(briefing.text.encode()),
        cap=CAP,
        hint=preview(here.project(), prompt) if prompt else None,
    )


def look() -> tuple[Reading, list[Finding]]:
    """What the frame shows around every screen."""
    g.overview = resume_either(visit().project)[1]
    return g.overview.reading, g.overview.findings


def _overview() -> Overview:
    if not visit().sight.reading:
        visit().healthy()
    overview: Overview = g.overview
    return overview


def _page(template: str, overview: Overview, **values: object) -> str:
    memory = overview.reading.memory
    return page(
        template,
        overview=overview,
        memory=memory,
        board=overview.shared.board,
        next_step=overview.shared.board.next,
        in_backlog=by_key(memory.backlog),
        **values,
    )


def _tasks_by_package(tasks: list[Task]) -> dict[str, list[Task]]:
    found: dict[str, list[Task]] = {}
    for task in tasks:
        for package in read_line(task.item.text, task.details.paths).packages:
            found.setdefault(package, []).append(task)
    return dict(sorted(found.items()))


def _pinned(overview: Overview) -> list[Item]:
    """A note is known by its card alone."""
    all_details = overview.shared.board.all_details
    items = (c.item for c in overview.reading.memory.details.entries() if c.details.pinned)
    return [
        item
        for item in by_key(items).values()
        if all_details.identities.live(item) or item.kind in (NOTE, CONVENTION)
    ]
