"""What a program could call in an earlier release, read from that release and looked for in today's."""

import re
import shlex

import pytest

from tests.docs.public_test import rows, sections
from tests.mcp_server.server_test import serve
from tests.upgrade.releases import EARLIER
from tests.web.serving import Served
from tests.world import World

# In order, in one project. They are done, refused and wrongly used.
CALLS = """
    resume
    init --goal "Send invoices" --lang en
    unpack --brief
    todo add Ship
    todo add Ship
    todo add -- "--force is ignored"
    todo add
    todo done "no such task"
    todo edit Ship "Ship it"
    todo drop force
    goal "Another goal"
    goal "Another goal" --yes
    decide "Use SQLite"
    decide "Use SQLite" --why "one file"
    decide "Use Postgres" --why "many writers" --supersedes SQLite
    revoke SQLite
    file add app.py --role "the entry point"
    file rm app.py
    check
    check --strict
    save --note "Shipped" --failed
    check --strict
    check --staged
    check --range HEAD~1..HEAD
    pack --auto
    recall "nothing of the kind"
    why "nothing of the kind"
    diff v1 v99
    remember "Deploys stop on Fridays"
    forget Fridays
    forget Fridays --yes
    config no_such_setting 1
    config limits.tasks many
    import handoff missing.md
    export -o chat.md --files
    budget 96/100
    ingest --days 1
    pause
    todo add Paused
    unpause
    sync
    repair
    repair --reinit
    uninstall --purge
    completion bash
    completion nothing
    no-such-verb
"""


@pytest.fixture(params=EARLIER)
def worlds(request, tmp_path, today):
    """Two machines: one stayed on the earlier release, and the other has today's."""
    old = request.getfixturevalue(request.param)
    return World(tmp_path / "old", old.program), World(tmp_path / "new", today.program)


def grammar(world):
    """Each verb with each of its flags and each choice that a flag has, from the man page."""
    page = world.plain().tool("help", "--man").stdout.replace("\\-", "-")
    found = set()
    for verb, rest in re.findall(r"(?m)^\.TP\n\\fB([a-z][a-z-]*(?: [a-z][a-z-]*)?)(.*)\\fR$", page):
        found.add(verb)
        for flag, value in re.findall(r"(--?[a-z][a-z-]*)(?: ([A-Z]|[a-z0-9|]+))?", rest):
            choices = ["VALUE"] if value.isupper() else value.split("|")
            found |= {f"{verb} {flag} {choice}".strip() for choice in choices}
    return found


def test_every_verb_and_flag_is_still_there(worlds):
    old, new = map(grammar, worlds)
    assert {"todo add --later", "init --lang zh", "export -o VALUE"} <= old
    assert old - new == set()


def exit_codes(world):
    repo = world.repo()
    calls = enumerate(line.strip() for line in CALLS.strip().splitlines())
    return {call: repo.tool(*shlex.split(call[1]), code=None).returncode for call in calls}


def test_the_exit_codes_are_the_same(worlds):
    old, new = map(exit_codes, worlds)
    assert set(old.values()) == {0, 1, 2}
    assert new == old


@pytest.mark.parametrize("release", EARLIER.values(), ids=EARLIER)
def test_every_code_of_a_finding_is_still_there(release):
    """docs/public_test.py holds the manual's table to today's source."""
    source = "".join(path.read_text("utf-8") for path in (release / "git_alltoone").rglob("*.py"))
    manual = (release / "docs/hooks.md").read_text("utf-8")
    old = {span for row in rows(manual) for span in row[0] if f'"{span}"' in source}
    old = {code for code in old if not code.startswith(("pre-", "post-"))}
    old |= set(re.findall(r'Finding\(\s*"([a-z-]+)"', source))
    assert {"twins-disagree", "git-failed"} <= old
    old.discard("reverted-change")  # It told of a revert that had undone nothing, which no revert does now.
    old.discard("below-the-top")  # It told of memory in a subfolder that no hook served, which they now do.
    assert (
        old - {span for row in rows(sections("hooks.md")["What blocks a commit"]) for span in row[0]} == set()
    )


def tools(world, *options):
    found = {}

    async def talk(chat):
        found.update({name: tool.input_schema for name, tool in (await chat.tools()).items()})

    serve(world.project("app" + "".join(options)), talk, *options)
    return found


def test_every_mcp_tool_takes_what_it_took(worlds):
    for options, count in (((), 7), (("--advanced",), 23)):
        old, new = (tools(world, *options) for world in worlds)
        assert len(old) >= count and old.keys() - new.keys() == set()
        for name, schema in old.items():
            assert set(new[name].get("required", ())) <= set(schema.get("required", ())), name
            for argument, was in schema["properties"].items():
                now = new[name]["properties"][argument]
                assert accepted(was) <= accepted(now), (name, argument)
                assert "default" not in was or was["default"] == now["default"], (name, argument)


def accepted(schema):
    """The types that an argument takes, or its choices where it has some."""
    if "anyOf" in schema:
        return {kind for option in schema["anyOf"] for kind in accepted(option)}
    return set(schema.get("enum", [schema["type"]]))


def forms(world):
    """Each route that a form is sent to, and each field's name with the page that has it."""
    project = world.project()
    for task in ("Ship", "Later"):
        project.tool("todo", "add", task, "--later")
    project.tool("todo", "add", "Test")
    project.tool("question", "add", "Which port?")
    served, found = Served(project, "--no-browser"), set()
    try:
        for route in ("/", "/history", "/recall", "/settings", "/settings/tidy", "/settings/optimize"):
            page = served.get(route)
            assert page.status == 200, route
            for tag, attributes in page.tags:
                if target := attributes.get("action") or attributes.get("formaction"):
                    found.add(target.partition("?")[0])
                if tag in ("input", "select", "textarea") and "name" in attributes:
                    found.add((route, attributes["name"]))
        served.post("/tasks/add", {"text": "From a script", "place": "first"})
    finally:
        served.stop()
    assert project.tasks()[0] == "From a script"
    return found


def test_every_route_and_field_of_the_page_is_still_there(worlds):
    old, new = map(forms, worlds)
    assert {"/tasks/drop", "/questions/resolve", "/settings/optimize", ("/", "text")} <= old
    assert old - new == set()
