"""Copilot runs the hooks for a chat's start and for its first message at the same time."""

from concurrent.futures import ThreadPoolExecutor

from tests.agents.host import Host


def test_a_chat_is_briefed_once_whichever_hook_is_first(project):
    project.tool("agents", "add", "copilot")
    for number in range(3):
        project.tool("todo", "add", task := f"Send invoice {number}")
        host = Host(project, "copilot", session=f"chat-{number}")
        for source in ("new", "resume"):
            with ThreadPoolExecutor() as pool:
                calls = pool.submit(host.fire, "start", source=source), pool.submit(host.say, "continue")
            assert sum(task in call.result() for call in calls) == 1, source
