"""A stand-in for a host: it finds its hooks in the config that we wrote, and calls them through a shell."""

import json

CLAUDE_EVENTS = ("SessionStart", "UserPromptSubmit", "PreCompact", "Stop", "SessionEnd")
# From the hosts' documentation, and not from the product's own table.
CONFIGS = {
    "claude": (".claude/settings.json", CLAUDE_EVENTS),
    "codex": (".codex/hooks.json", CLAUDE_EVENTS),
    "gemini": (
        ".gemini/settings.json",
        ("SessionStart", "BeforeAgent", "PreCompress", "AfterAgent", "SessionEnd"),
    ),
    "qwen": (".qwen/settings.json", CLAUDE_EVENTS),
    "cursor": (
        ".cursor/hooks.json",
        ("sessionStart", "beforeSubmitPrompt", "preCompact", "stop", "sessionEnd"),
    ),
    "copilot": (
        ".github/hooks/alltoone.json",
        ("sessionStart", "userPromptSubmitted", "preCompact", "agentStop", "sessionEnd"),
    ),
}
EVENTS = ("start", "prompt", "compact", "stop", "end")


class Host:
    def __init__(self, project, name="claude", session="chat-1"):
        self.project, self.name, self.session = project, name, session
        self.path, events = CONFIGS[name]
        self.events = dict(zip(EVENTS, events, strict=True))
        if not (project.path / self.path).exists():
            project.tool("agents", "add", name)

    def command(self, event):
        (entry,) = json.loads(self.project.read(self.path))["hooks"][self.events[event]]
        (handler,) = [entry] if self.name in ("cursor", "copilot") else entry["hooks"]
        return handler["command"]

    def run(self, event, stdin, **options):
        return self.project.run("sh", "-c", self.command(event), stdin=stdin, **options)

    def fire(self, event, cwd=".", **fields):
        """What reaches the model."""
        folder = str(self.project.path / cwd)
        sent = {
            "cursor": {"conversation_id": self.session, "workspace_roots": [folder], "cursor_version": "2"},
            "copilot": {"sessionId": self.session, "cwd": folder},
        }.get(self.name, {"session_id": self.session, "cwd": folder, "transcript_path": None})
        done = self.run(event, json.dumps(sent | fields, ensure_ascii=False), cwd=cwd)
        assert "failed" not in done.stderr
        return self._heard(event, json.loads(done.stdout)) if done.stdout else ""

    def say(self, prompt, **fields):
        return self.fire("prompt", prompt=prompt, **fields)

    def _heard(self, event, reply):
        if self.name == "cursor":
            assert event != "prompt" or reply == {"continue": True}
            return reply.get("followup_message" if event == "stop" else "additional_context", "")
        if event == "stop" and self.name != "claude":  # Which shows a block as an error.
            assert reply["decision"] == "block"
            if self.name == "copilot":  # In VS Code it reads only this.
                nested = {"hookEventName": "Stop", "decision": "block", "reason": reply["reason"]}
                assert reply["hookSpecificOutput"] == nested
            return reply["reason"]
        if self.name == "copilot":
            name = dict(zip(EVENTS, CLAUDE_EVENTS, strict=True))[event]
            nested = {"hookEventName": name, "additionalContext": reply["additionalContext"]}
            assert reply["hookSpecificOutput"] == nested
            return reply["additionalContext"]
        assert reply["hookSpecificOutput"]["hookEventName"] == self.events[event]
        return reply["hookSpecificOutput"]["additionalContext"]
