"""The context meter, from the hosts' counts and by hand."""

import json

import pytest

from git_alltoone.agents.context_meter import level_in_message, read_level
from git_alltoone.hosts.tokens import Fill, last_fill
from git_alltoone.model.errors import Refusal
from tests.agents.host import Host


def codex_count(used):
    info = {
        "total_token_usage": {"total_tokens": 10**7},
        "last_token_usage": {"total_tokens": used},
        "model_context_window": 100_000,
    }
    return {"type": "event_msg", "payload": {"type": "token_count", "info": info}}


def claude_usage(used):
    return {"input_tokens": 10, "cache_read_input_tokens": used - 30, "cache_creation_input_tokens": 20}


@pytest.fixture
def transcript(world):
    def append(*records):
        with open(world.folder / "chat.jsonl", "a") as file:
            file.writelines(json.dumps(record) + "\n" for record in records)
        return file.name

    return append


@pytest.mark.parametrize(
    ("typed", "percent", "threshold"),
    [
        ("47/465", 10, 0),
        ("749/1000", 74, 0),
        ("75/100", 75, 75),
        ("85 %", 85, 85),
        ("190K / 200k", 95, 95),
        ("47/465k", 10, 0),
        ("47000/465k", 10, 0),
        ("850k/1M", 85, 85),
        ("0.950M/1.000M", 95, 95),
        ("170,000/200,000 tokens", 85, 85),
        ("150\u00a0000 из 200\u00a0000", 75, 75),
        ("47,5к/50к", 95, 95),
        ("１５万／２０万", 75, 75),
    ],
)
def test_a_fill_as_people_type_it(typed, percent, threshold):
    level = read_level(typed)
    assert (level.percent, level.threshold) == (percent, threshold)


@pytest.mark.parametrize("typed", ["", "47", "0/0", "465/47", "-1/5", "47/1M", "a/b", "1/2/3", "1e9/inf"])
def test_a_fill_that_would_need_a_guess_is_refused(typed):
    with pytest.raises(Refusal):
        read_level(typed)


def test_budget_by_hand_and_as_a_message(project, world):
    assert world.plain().json("budget", "400", "/", "465")["action"] == "pack"
    assert "no host has given a token count" in project.tool("budget", code=1).stderr
    host = Host(project)
    assert host.say("47/465") + "\n" == project.tool("budget", "47/465").stdout
    assert host.say("401/403") == ""


def test_other_pairs_of_numbers_are_not_a_count():
    statuses = ["401/403", "200/201", "404/500", "400/500", "502 / 503"]
    others = ["3/4", "80/443", "8080/8443", "3000/8000", "12/2025", "2024/2025", "50/50", "95/100", "3 of 50"]
    others += ["32/64", "256/512", "720/1080", "644/755", "1234/1235", "24/365", "2k/4k", "5m/10m", "85%"]
    assert [message for message in statuses + others if level_in_message(message, 0)] == []


def test_a_count_is_known_by_its_window_or_by_the_word():
    counts = ["47/465", "401/465", "170/200", "100/128", "850/1000", "47k/465k", "400k/500k", "0.9M/1M"]
    counts += ["150 000 из 200 000", "900000/1048576", "200000/258400", "401/403 tokens", "１５万／２０万"]
    assert [message for message in counts if not level_in_message(message, 0)] == []
    assert level_in_message("400/500", 500_000).percent == 80


def test_each_threshold_is_said_once_and_again_after_compaction(project, transcript):
    host = Host(project, "codex")

    def told(used):
        return host.say("next", transcript_path=transcript(codex_count(used * 1000)))[:23]

    fills = (74, 75, 84, 86, 86, 97, 99, 20, 90, 91)
    said = [used for used in fills if told(used) == f"The context is {used}% full"]
    assert said == [75, 86, 97, 90]
    assert project.json("budget")["percent"] == 91
    host.session = "chat-2"
    assert told(91)


def test_a_count_at_stop_buys_a_turn_only_when_there_is_packing_to_do(project):
    host = Host(project, "qwen")
    assert host.fire("stop", input_tokens=760, context_limit=1000) == ""
    assert "Offer the user a new chat" in host.say("next")
    assert "Pack at once" in host.fire("stop", input_tokens=960, context_limit=1000)
    assert host.say("next") == ""


def test_claude_gives_its_window_when_a_turn_ends(project, transcript):
    host = Host(project)
    path = transcript(
        {"type": "assistant", "message": {"usage": claude_usage(160_000)}},
        {"type": "assistant", "isSidechain": True, "message": {"usage": claude_usage(500)}},
    )
    assert host.say("after a turn that was cut short", transcript_path=path) == ""
    host.fire("stop", transcript_path=path, context_window={"context_window_size": 200_000})
    assert "80% full" in host.say("next", transcript_path=path)
    host.session = "of a version that gives none"
    host.fire("stop", transcript_path=path)
    first, second = (host.say("next", transcript_path=path) for _ in range(2))
    assert ("160000 tokens but gives no window size" in first, "%" in first, second) == (True, False, "")


def test_a_setting_gives_the_window_that_a_host_keeps_to_itself(project, transcript):
    project.tool("config", "context_window", "1048576")
    path = transcript({"type": "gemini", "tokens": {"input": 799_000, "total": 800_000}})
    assert "76% full" in Host(project, "gemini").say("next", transcript_path=path)


def test_a_host_with_no_count_is_told_not_to_guess(project):
    assert "gives no token count" in Host(project, "cursor").fire("start")


def test_only_the_tail_is_read_and_a_count_from_before_compaction_is_void(transcript):
    assert last_fill("codex", transcript(codex_count(5), {"output": "x" * 200_000})) == Fill(5, 100_000)
    assert last_fill("codex", transcript({"output": "x" * 3_000_000})) is None
    assert last_fill("codex", transcript(codex_count(5), {"type": "compacted"})) == Fill()
