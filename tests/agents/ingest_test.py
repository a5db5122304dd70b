"""The user's messages, from the hosts' transcripts to the private log."""

import json
import os
import time
from datetime import UTC, datetime

import pytest

from git_alltoone.formats.notes import parse
from git_alltoone.hosts.transcripts import zstd
from tests.agents.host import Host
from tests.world import TOKEN


class Transcripts:
    def __init__(self, project):
        self.project, self.cwd = project, str(project.path)

    def append(self, name, data):
        path = self.project.world.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(path, "ab") as file:
            file.write(data)

    def claude_line(self, content, days_ago=0, **fields):
        at = datetime.fromtimestamp(time.time() - days_ago * 86400, UTC).isoformat()
        return lines(
            {"type": "user", "cwd": self.cwd, "timestamp": at, "message": {"content": content}} | fields
        )

    def claude(self, content, chat="a", **fields):
        self.append(f".claude/projects/app/{chat}.jsonl", self.claude_line(content, **fields))

    def logged(self):
        months = sorted((self.project.path / ".git/alltoone/log").glob("*.md"))
        return sorted(note.text for path in months for note in parse(path.read_text(encoding="utf-8")))


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


@pytest.fixture
def chats(project):
    return Transcripts(project)


def test_only_what_the_user_typed_in_this_project_is_taken(project, chats):
    now = datetime.now(UTC)
    chats.claude("<system-reminder>inserted</system-reminder>Счета уходят по пятницам")
    chats.claude([{"type": "tool_result", "content": "output"}])
    chats.claude("a summary", isCompactSummary=True)
    chats.claude("an answer", type="assistant")
    chats.claude("Stop hook feedback:\nAllToOne: the code has changed")
    chats.claude("next door", chat="b", cwd=f"{chats.cwd}-2")
    item = {"type": "UserMessage", "content": [{"text": f"The key is {TOKEN}"}]}
    codex = lines(
        {"type": "session_meta", "payload": {"cwd": f"{chats.cwd}/src"}},
        {"timestamp": now.isoformat(), "type": "response_item", "payload": {"role": "user", **item}},
        {
            "timestamp": now.isoformat(),
            "type": "event_msg",
            "payload": {"type": "item_completed", "item": item},
        },
    )
    chats.append(".codex/sessions/2026/03/01/rollout-a.jsonl", codex + b"not JSON\n")
    frames = [{"type": "session", "cwd": chats.cwd}]
    for kind, text in (("plugin", "injected"), ("user", "发票每周五发送")):
        data = {"source": {"kind": kind}, "content": [{"text": text}]}
        frames.append({"type": "user/message", "time": now.timestamp() * 1000, "data": data})
    for frame in frames:
        chats.append(".dsh/sessions/--app--/a/session.jsonl.zstd", zstd.compress(lines(frame)))
    done = project.tool("ingest")
    assert "private log: 3" in done.stdout
    assert "rollout-a.jsonl: passed over lines that are not JSON records: 1" in done.stderr
    assert chats.logged() == ["The key is [secret]", "Счета уходят по пятницам", "发票每周五发送"]
    assert project.status() == ""
    assert [hit["scope"] for hit in project.json("recall", "счёт пятница")["results"]] == ["private"]
    assert project.json("recall", "счёт пятница", "--scope", "group")["results"] == []


def test_each_message_is_taken_once_and_a_half_written_one_waits(project, chats):
    chats.claude("last week", days_ago=7)
    chats.claude("first")
    line = chats.claude_line("second")
    chats.append(".claude/projects/app/a.jsonl", line[:30])
    project.tool("ingest")
    assert chats.logged() == ["first"]
    chats.append(".claude/projects/app/a.jsonl", line[30:])
    assert "private log: 1" in project.tool("ingest").stdout
    assert "private log: 0" in project.tool("ingest").stdout
    project.tool("ingest", "--days", "8")
    assert chats.logged() == ["first", "last week", "second"]


@pytest.mark.parametrize(
    "odd", ["a\0b\x1b[2J", "\ufeff", "\ud800", "x" * 30_000, "<<<<<<< a\n=======\n>>>>>>> b"], ids=range(5)
)
def test_an_odd_message_does_not_stop_the_others(project, chats, odd):
    chats.claude(odd)
    chats.claude("ordinary")
    project.tool("ingest")
    assert "ordinary" in chats.logged()


def test_a_damaged_transcript_is_named_and_its_start_is_kept(project, chats):
    data = {"source": {"kind": "user"}, "content": [{"text": "kept"}]}
    said = {"type": "user/message", "time": time.time() * 1000, "data": data}
    whole = zstd.compress(lines({"type": "session", "cwd": chats.cwd}, said))
    chats.append(".dsh/sessions/--app--/a/session.jsonl.zstd", whole + b"garbage" * 9)
    assert "session.jsonl.zstd: could be read only in part" in project.tool("ingest").stderr
    assert chats.logged() == ["kept"]


def test_hooks_ingest_only_when_asked_and_at_most_every_ten_minutes(project, chats):
    host = Host(project)
    chats.claude("first")
    project.write("context/config.json", '{"auto_ingest": true}')  # A clone must not be able to turn it on.
    host.fire("stop")
    assert chats.logged() == []
    project.tool("config", "auto_ingest", "true")
    host.fire("stop")
    chats.claude("second")
    host.fire("stop")
    assert chats.logged() == ["first"]
    os.utime(project.path / ".git/alltoone/auto-ingested", (time.time() - 601,) * 2)
    host.fire("stop")
    assert chats.logged() == ["first", "second"]


def test_a_forked_chat_or_another_time_zone_doubles_and_revives_nothing(project, chats):
    past = chats.claude_line("Keep this: DB_PASSWORD=opensesame") + chats.claude_line("Drop that")
    chats.append(".claude/projects/app/a.jsonl", past)
    project.tool("ingest")
    project.tool("forget", "Drop that", "--yes")
    chats.append(".claude/projects/app/fork.jsonl", past)
    project.tool("ingest")
    assert chats.logged() == ["Keep this: DB_PASSWORD=[secret]"]
    (project.path / ".git/alltoone/ingested.json").unlink()
    project.tool("ingest", env={"TZ": "MSK-3"})
    assert chats.logged().count("Keep this: DB_PASSWORD=[secret]") == 1
