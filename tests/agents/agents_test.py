"""agents add, remove and list."""

import json
import os
import tomllib
from fnmatch import fnmatch

import pytest
import yaml

from git_alltoone.hosts.additions import Block, OwnFile
from git_alltoone.hosts.table import HOSTS
from tests.world import Clone

PRESET = """\
# Mine.
- id: persona
  name: '@deepseek-ai/dsh-persona'
  config:
    text: |
      You are terse.
- id: shell
  name: shell
  config: {cwd: !!js process.cwd()}
"""
SETTINGS = {
    ".claude/settings.json": '{\r\n\t"hooks": {"Stop": [{"hooks": [{"command": "make lint"}]}]}\r\n}',
    ".mcp.json": '{"mcpServers": {"db": {"command": "db"}}}\n',
    ".gemini/settings.json": '\ufeff{"context": {"fileName": "RULES.md"}, "theme": "тёмная"} // Mine.\n',
    ".codex/config.toml": '# Mine.\nmodel = "o9"',
    ".qwen/settings.json": "",
    ".cursor/hooks.json": '{"version": 1, "hooks": {}}\n',
    "opencode.json": "{}\n",
    "CLAUDE.md": "# Rules\nBe brief.",
}
EMPTY = {".claude/settings.json": "{}\n", ".mcp.json": '{"mcpServers": {}}', ".codex/config.toml": ""}
EMPTY |= {"CLAUDE.md": "\n", ".gemini/settings.json": '{"context": {"fileName": "RULES.md"}}\n'}


@pytest.fixture
def home(world):
    return Clone(world, world.home)


def tree(clone):
    folders = {path for path in clone.path.rglob("*") if path.is_dir() and ".git" not in path.parts}
    return clone.files(), folders


def wired(project, key="wired"):
    return [host["name"] for host in project.json("agents", "list")["hosts"] if host[key]]


@pytest.mark.parametrize("settings", [{}, SETTINGS], ids=["bare", "with settings"])
def test_adding_is_repeatable_and_removing_restores_every_byte(project, home, settings):
    for name, text in settings.items():
        project.write(name, text)
    (project.path / ".github").mkdir()
    before = tree(project), tree(home)
    project.tool("agents", "add", *HOSTS, "--yes")
    once = project.files(), home.files()
    assert wired(project) == [name for name in HOSTS if name != "agnes"]
    assert ".agnes/skills/memory-protocol/SKILL.md" in home.files()
    assert wired(project, "outdated") == []
    assert project.tool("agents", "add", *HOSTS).stdout == "Wired already\n"
    assert (project.files(), home.files()) == once
    for name in HOSTS:
        project.tool("agents", "remove", name)
    assert (tree(project), tree(home)) == before


def test_what_is_committed_parses_and_holds_no_absolute_path(project):
    project.tool("agents", "add", *HOSTS, "--yes")
    project.commit_all()
    committed = project.git("show", "--name-only", "--format=").stdout.split()
    assert ".claude/settings.json" in committed
    for name in committed:
        text = project.read(name)
        assert str(project.world.folder) not in text
        if name.endswith("SKILL.md"):
            assert yaml.safe_load(text.split("---")[1])["name"] == name.split("/")[-2]
        elif name.endswith((".json", ".toml")):
            assert (json if name.endswith(".json") else tomllib).loads(text)


@pytest.mark.parametrize("settings", [{}, EMPTY], ids=["bare", "with empty configs"])
def test_another_clone_can_remove_it(pair, settings):
    ours, theirs = pair
    for name, text in {"notes.txt": "", **settings}.items():
        ours.write(name, text)
    ours.commit_all()
    ours.git("push")
    theirs.git("pull")
    before = theirs.files()
    ours.tool("agents", "add", "claude", "gemini", "codex", "opencode")
    ours.commit_all()
    ours.git("push")
    theirs.git("pull")
    theirs.tool("agents", "add", "copilot")
    theirs.tool("agents", "remove", *HOSTS)
    assert theirs.files() == before


def test_a_shallow_clone_keeps_the_configs_that_may_be_the_users(project, world):
    project.write(".mcp.json", "{}\n")
    project.commit_all()
    project.tool("agents", "add", "claude")
    project.commit_all()
    shallow = Clone(world, world.folder / "shallow")
    project.git("clone", "--depth=1", project.path.as_uri(), str(shallow.path))
    shallow.tool("agents", "remove", "claude")
    assert shallow.read(".mcp.json") == "{}\n"
    assert not (shallow.path / ".claude/skills").exists()


def test_a_purge_takes_the_projects_wiring_and_leaves_the_users(world, home):
    repo = world.repo()
    repo.write("CLAUDE.md", "Be brief.\n")
    repo.commit_all()
    repo.tool("agents", "add", "claude", "agnes", "--global")
    before = tree(repo), home.files().keys()
    repo.tool("init")
    repo.tool("agents", "add", *HOSTS)
    repo.commit_all()
    repo.tool("uninstall", "--purge", "--yes")
    assert (tree(repo), {name for name in home.files() if not name.startswith(".alltoone/")}) == before
    assert repo.status() == ""


def test_a_shared_file_stays_while_a_host_needs_it(project):
    project.tool("agents", "add", "Claude Code,copilot", "codex")
    project.tool("agents", "remove", "copilot")
    assert {".mcp.json", ".agents/skills/memory-protocol/SKILL.md"} <= project.files().keys()
    assert wired(project) == ["claude", "codex"]


def test_a_server_that_the_user_had_entered_stays(project):
    text = '{"mcpServers": {"alltoone": {"command": "git", "args": ["alltoone", "mcp"]}}}'
    project.write(".mcp.json", text)
    for verb in ("add", "remove", "remove"):
        project.tool("agents", verb, "claude", "copilot")
    assert project.read(".mcp.json") == text


@pytest.mark.parametrize("content", [b'{"hooks": ', b'{"a": 1,}', "{}".encode("utf-16")])
def test_one_unparsable_config_stops_every_change(project, home, content):
    project.write(".qwen/settings.json", content)
    before = project.files(), home.files()
    refused = project.tool("agents", "add", "dsh", "claude", "qwen", code=1)
    assert ".qwen/settings.json" in refused.stderr
    assert project.tool("agents", "remove", *HOSTS).stdout == "Nothing to remove\n"
    assert (project.files(), home.files()) == before


def test_the_users_own_command_and_edits_are_left_alone(project):
    project.write(".claude/skills/handoff/SKILL.md", "Mine.\n")
    assert "handoff/SKILL.md alone: it is not ours" in project.tool("agents", "add", "claude").stderr
    project.edit(".claude/skills/unpack/SKILL.md", "3 to 5", "two")
    assert "unpack/SKILL.md alone: it was edited" in project.tool("agents", "remove", "claude").stderr
    assert sorted(name for name in project.files() if name.startswith(".claude")) == [
        ".claude/skills/handoff/SKILL.md",
        ".claude/skills/unpack/SKILL.md",
    ]


def test_claude_gets_agents_md_through_the_users_claude_md_and_else_through_a_rule(project, world):
    assert project.tool("agents", "add", "claude").stderr == ""
    assert "CLAUDE.md" not in project.files()
    assert project.read(".claude/rules/alltoone.md").startswith("@../../AGENTS.md\n")
    other = world.project("other")
    other.write("CLAUDE.md", "Be brief.\n")
    other.tool("agents", "add", "claude")
    assert "\n@AGENTS.md\n" in other.read("CLAUDE.md")
    assert not (other.path / ".claude/rules").exists()


@pytest.mark.parametrize("mine", [{}, {"enabledMcpjsonServers": ["alltoone"]}])
def test_adding_again_takes_out_the_status_line_and_the_claude_md_of_an_earlier_release(project, mine):
    project.tool("agents", "add", "claude")
    (project.path / ".claude/rules/alltoone.md").unlink()
    line = {"type": "command", "command": "git alltoone agent-hook claude status ; exit 0"}
    project.write(local := ".claude/settings.local.json", json.dumps({**mine, "statusLine": line}))
    for block in (Block("CLAUDE.md", "@AGENTS.md"), Block(".claude/.gitignore", "settings.local.json")):
        project.write(block.path, block.added(""))
    assert "git alltoone agents add claude" in project.tool("agents", "list").stderr
    assert project.tool("agents", "add", "claude").stderr == ""
    left = project.files().keys() & {"CLAUDE.md", local, ".claude/.gitignore"}
    assert left == ({local, ".claude/.gitignore"} if mine else set())
    assert not mine or json.loads(project.read(local)) == mine
    assert wired(project, "outdated") == []


def test_the_users_status_line_is_kept(project):
    project.write(".claude/settings.local.json", mine := '{"statusLine": {"command": "git alltoone budget"}}')
    project.tool("agents", "add", "claude", "--yes")
    assert project.read(".claude/settings.local.json") == mine


def test_a_plugin_that_opencode_2_refuses_is_not_listed_as_wired(project):
    old = OwnFile(".opencode/plugins/alltoone.js", "export const AllToOne = async () => ({})")
    project.write(old.path, old.added("") + "// Mine.\n")
    assert "OpenCode 2 won't load" in project.tool("agents", "list").stderr
    project.write(old.path, old.added(""))
    assert (wired(project), wired(project, "outdated")) == ([], ["opencode"])
    project.tool("agents", "add", "opencode")
    assert (wired(project), wired(project, "outdated")) == (["opencode"], [])


def test_the_skill_leaves_what_depends_on_the_workflow_to_agents_md(project):
    project.tool("agents", "add", "claude")
    project.tool("config", "workflow", "pull-requests")
    skill = project.read(".claude/skills/memory-protocol/SKILL.md")
    assert "edit both copies" not in skill
    assert "**Without the tool**, follow the paragraph of that name in the project's `AGENTS.md`" in skill
    assert "**Without the tool**" in project.read("AGENTS.md")
    assert wired(project, "outdated") == []


@pytest.mark.parametrize(
    ("host", "variable", "folder"),
    [("gemini", "GEMINI_CLI_HOME", ".gemini"), ("opencode", "XDG_CONFIG_HOME", "opencode")],
)
def test_a_variable_moves_the_folder_that_holds_a_hosts_own(world, host, variable, folder):
    moved = world.plain()
    moved.tool("agents", "add", host, "--global", env={variable: str(moved.path)})
    assert list(moved.files()) == [f"{folder}/skills/memory-protocol/SKILL.md"]


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")
def test_links_are_followed_only_inside_the_project(project, world):
    outside = world.plain("outside")
    (project.path / "CLAUDE.md").symlink_to("AGENTS.md")
    (project.path / ".mcp.json").symlink_to(".git/mcp.json")
    (project.path / ".codex").symlink_to(outside.path)
    project.tool("agents", "add", "claude")
    assert "symbolic link" in project.tool("agents", "add", "codex", code=1).stderr
    assert "@AGENTS.md" not in project.read("AGENTS.md")
    assert not (project.path / ".git/mcp.json").exists()
    assert outside.files() == {}
    project.tool("agents", "remove", "claude", "codex")
    assert "alltoone:begin" in project.read("AGENTS.md")


def test_a_folder_without_memory_gets_nothing_and_the_user_gets_the_skill(world, home):
    folder, before = world.plain(), tree(home)
    assert "git alltoone init" in folder.tool("agents", "add", "claude", code=1).stderr
    folder.tool("agents", "add", "claude", "codex", "--global")
    assert "create AllToOne for this project" in home.read(".claude/skills/memory-protocol/SKILL.md")
    assert wired(folder, "global") == ["claude", "codex"]
    folder.tool("agents", "remove", "claude", "--global")
    folder.tool("agents", "remove", "codex")
    assert (tree(folder), tree(home)) == (({}, set()), before)


def test_an_unknown_host_is_refused_with_the_choices(project):
    assert "choose from claude, codex" in project.tool("agents", "add", "claude", "clod", code=1).stderr
    assert project.status() == ""


def test_init_names_the_hosts_that_it_sees(world, home):
    home.write(".codex/config.toml", "")
    repo = world.repo()
    repo.write("GEMINI.md", "")
    line = next(line for line in repo.tool("init").stdout.splitlines() if line.startswith("Agents seen"))
    assert "Codex, Gemini CLI" in line
    assert "codex gemini" in line.partition("agents add")[2]


def test_dsh_presets_are_the_users_own_with_the_protocol_added(project, home):
    home.write(".dsh/.agent-presets/standard/agent.cordis.yml", PRESET)
    before = home.files()
    assert "skipped the preset memory-enhanced-ptc" in project.tool("agents", "add", "dsh").stderr
    derived = home.read(".dsh/.agent-presets/memory-enhanced/agent.cordis.yml")
    persona = yaml.load(derived, yaml.BaseLoader)[0]["config"]["text"]
    assert persona.startswith("You are terse.\n\n")
    assert "git alltoone resume" in persona
    assert "# Mine.\n" in derived
    assert "{cwd: !!js process.cwd()}" in derived
    project.write("code/agent.cordis.yml", "- id: shell\n  name: shell\n")
    project.tool("agents", "add", "dsh", env={"DSH_CODE_PRESET": str(project.path / "code")})
    assert "git alltoone resume" in home.read(".dsh/.agent-presets/memory-enhanced-ptc/agent.cordis.yml")
    project.tool("agents", "remove", "dsh")
    assert home.files() == before


def test_dsh_keeps_its_server_until_the_last_project_lets_go(project, world, home):
    other = world.project("other")
    for clone in (project, other):
        clone.tool("agents", "add", "dsh")
    assert str(other.path) in project.tool("agents", "remove", "dsh").stderr
    assert "dsh-mcp-client" in home.read(".dsh/cordis.patch.yml")
    other.tool("agents", "remove", "dsh")
    assert not (home.path / ".dsh").exists()


@pytest.mark.parametrize("host", ["claude", "qwen"])
def test_only_what_loses_nothing_is_allowed_and_the_users_own_rules_stay(project, host):
    path = f".{host}/settings.json"
    project.write(path, mine := '{"permissions": {"allow": ["Bash(make *)", "Bash(git alltoone recall *)"]}}')
    project.tool("agents", "add", host)
    rules = json.loads(project.read(path))["permissions"]

    def is_silent(words):
        call = f"Bash(git alltoone {words} )"
        return [any(fnmatch(call, rule) for rule in rules[key]) for key in ("allow", "ask")] == [True, False]

    assert all(map(is_silent, ["resume", "todo add A", "todo show 1", "decide A --why B", "pin 1", "pack"]))
    asked = ["sync", "decide A --why B --yes", "forget 1", "revoke 1", "export -o a", "repair", "config a b"]
    assert not any(map(is_silent, asked))
    assert {"mcp__alltoone__decide", "mcp__alltoone__sync"} & set(rules["allow"]) == {"mcp__alltoone__decide"}
    project.tool("agents", "remove", host)
    assert project.read(path) == mine
