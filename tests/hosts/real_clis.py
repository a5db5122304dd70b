"""The hosts' own programs, each in a scratch HOME with telemetry and updates off and no login."""

import json
import os
import subprocess
from pathlib import Path

QUIET = {"privacy": {"usageStatisticsEnabled": False}, "general": {"enableAutoUpdate": False}}
WINDOW = 100_000


class Cli:
    window = WINDOW

    def __init__(self, home, project, model, path):
        self.home, self.project, self.model = home, project, model
        self.packages = Path(os.environ["HOST_CLIS"]).resolve() / "node_modules"
        self.env = {
            "HOME": str(home),
            "PWD": str(project),
            "PATH": os.pathsep.join([str(self.packages / ".bin"), path]),
            # Whatever the switches miss ends at the mock, which passes nothing on.
            **dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY"), model.url),
            "NO_PROXY": "127.0.0.1",
            "NO_COLOR": "1",
        }
        self.set_up()

    def install_in(self, folder):
        """For a program that has a folder of packages to itself."""
        programs = self.packages.parent / folder / "node_modules/.bin"
        self.env["PATH"] = os.pathsep.join([str(programs), self.env["PATH"]])

    def write(self, name, content):
        (self.home / name).parent.mkdir(parents=True, exist_ok=True)
        with open(self.home / name, "a", encoding="utf-8") as file:
            file.write(content if isinstance(content, str) else json.dumps(content))

    def run(self, *args):
        done = subprocess.run(
            [self.name, *args],
            cwd=self.project,
            env=self.env,
            input="",
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout + done.stderr

    def serve(self, args, *calls):
        """The reply to the last of these JSON-RPC calls."""
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([self.name, *args], cwd=self.project, env=self.env, **pipes) as server:
            for call in calls:
                print(json.dumps({"jsonrpc": "2.0", **call}), file=server.stdin, flush=True)
                if "id" in call:
                    reply = next(r for r in map(json.loads, server.stdout) if r.get("id") == call["id"])
            server.communicate(timeout=120)
        return reply

    def say(self, first, *later):
        """What the model is sent in a new chat. Each later message reopens it in a new process."""
        self.output = self.run(*self.chat, *self.prompt, first)
        return self.model.heard() + "".join(map(self.say_later, later))

    def say_later(self, text):
        self.output = self.run(*self.chat, *self.resume, *self.prompt, text)
        return self.model.heard()

    def open_and_close(self):
        self.say("hello")

    def shell(self, command):
        """The tool call that runs a command."""
        return "bash", {"command": command, "description": "Record it"}

    def create(self, path):
        """The tool call that makes a file, which the host will let through."""
        return "write", {"file_path": str(path), "content": "pass"}

    def approve(self):
        """What a user does once, in the host's own dialogs."""
        self.approve_hooks()

    def approve_hooks(self):
        """The part of that which hooks in the user's own settings need too."""


class Claude(Cli):
    name, chat, resume, prompt = "claude", ("--model", "claude-haiku-4-5"), ("--continue",), ("-p",)
    window = 200_000  # That model's.

    def set_up(self):
        self.install_in("claude")
        trusted = {str(self.project): {"hasTrustDialogAccepted": True}}
        self.write(".claude.json", {"projects": trusted})
        self.write(".claude/settings.json", {"enabledMcpjsonServers": ["alltoone"]})
        self.env |= {
            "ANTHROPIC_BASE_URL": self.model.url,
            "ANTHROPIC_API_KEY": "mock",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_AUTOUPDATER": "1",
            "CLAUDE_CODE_AUTO_COMPACT_WINDOW": str(
                self.window
            ),  # Or it waits for the API to refuse a request.
        }

    def ask_before_commands(self):
        self.chat += ("--permission-mode", "default", "--output-format", "stream-json", "--verbose")

    def shell(self, command):
        return "Bash", {"command": command}

    def create(self, path):
        self.chat += ("--permission-mode", "acceptEdits")
        return "Write", super().create(path)[1]

    def delegate(self, prompt):
        given = {"description": "Help", "prompt": prompt, "subagent_type": "general-purpose"}
        return "Agent", {**given, "run_in_background": False}


class Codex(Cli):
    name, chat, resume, prompt = "codex", ("exec",), ("resume", "--last"), ()

    def set_up(self):
        self.write(
            ".codex/config.toml",
            f"""model = "mock"
model_provider = "mock"
model_context_window = {WINDOW}
check_for_update_on_startup = false
analytics.enabled = false
otel.metrics_exporter = "none"
features = {{ plugins = false, remote_plugin = false, apps = false }}
model_providers.mock = {{ name = "mock", base_url = "{self.model.url}/v1", wire_api = "responses" }}
projects.{json.dumps(str(self.project), ensure_ascii=False)}.trust_level = "trusted"
""",
        )

    def shell(self, command):
        return "exec_command", {"cmd": command, "login": False}

    def create(self, path):
        self.chat += ("--model", "gpt-5.5")  # It has that tool only for models that it knows.
        return "apply_patch", f"*** Begin Patch\n*** Add File: {path.name}\n+pass\n*** End Patch"

    def approve_hooks(self):
        listed = self.serve(
            ["app-server"],
            {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "test", "version": "1"}}},
            {"method": "initialized"},
            {"id": 2, "method": "hooks/list", "params": {"cwds": [str(self.project)]}},
        )
        for hook in listed["result"]["data"][0]["hooks"]:
            key = json.dumps(hook["key"], ensure_ascii=False)
            self.write(".codex/config.toml", f'hooks.state.{key}.trusted_hash = "{hook["currentHash"]}"\n')


class Gemini(Cli):
    name, chat, resume, prompt = "gemini", ("-m", "gemini-2.5-pro"), ("--resume", "latest"), ("-p",)

    def set_up(self):
        self.write(
            ".gemini/settings.json", {**QUIET, "security": {"auth": {"selectedType": "gemini-api-key"}}}
        )
        self.env |= {
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
            "GEMINI_API_KEY": "mock",
            "GOOGLE_GEMINI_BASE_URL": self.model.url,
        }

    def shell(self, command):
        return "run_shell_command", {"command": command}

    def create(self, path):
        self.chat += ("--yolo",)
        return "write_file", super().create(path)[1]


class Qwen(Cli):
    name, chat, resume, prompt = "qwen", (), ("--continue",), ("-p",)

    def set_up(self):
        model = {"generationConfig": {"contextWindowSize": WINDOW}}
        auth = {"auth": {"selectedType": "openai"}}
        self.write(".qwen/settings.json", {**QUIET, "security": auth, "model": model})
        self.env |= {
            "QWEN_CODE_DISABLE_PRECONNECT": "1",
            "OPENAI_API_KEY": "mock",
            "OPENAI_MODEL": "mock",
            "OPENAI_BASE_URL": f"{self.model.url}/v1",
        }

    def approve(self):
        self.run("mcp", "approve", "alltoone")

    def open_and_close(self):
        """As an editor would: with -p it has no event at the end."""
        assert "result" in self.serve(
            ["--acp"],
            {"id": 1, "method": "initialize", "params": {"protocolVersion": 1}},
            {"id": 2, "method": "session/new", "params": {"cwd": str(self.project), "mcpServers": []}},
        )

    def ask_before_commands(self):
        self.chat = ("--approval-mode", "default", "--core-tools", "run_shell_command")

    def shell(self, command):
        return "run_shell_command", {"command": command}

    def create(self, path):
        self.chat += ("--yolo",)
        return "write_file", super().create(path)[1]

    def delegate(self, prompt):
        return "agent", Claude.delegate(self, prompt)[1]


class OpenCode(Cli):
    name, chat, resume, prompt = "opencode", ("run",), ("--continue",), ()

    def set_up(self):
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{self.model.url}/v1", "apiKey": "mock"},
            "models": {"mock": {"limit": {"context": WINDOW, "output": 1000}}},
        }
        self.write(".config/opencode/opencode.json", {"model": "mock/mock", "provider": {"mock": provider}})
        switches = ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS")
        self.env |= {f"OPENCODE_DISABLE_{switch}": "1" for switch in switches}
        self._provide_its_library(self.home / ".config/opencode")

    def approve(self):
        self._provide_its_library(self.project / ".opencode")

    def ask_before_commands(self):
        self.env["OPENCODE_CONFIG_CONTENT"] = json.dumps({"permission": {"bash": "ask"}})

    def _provide_its_library(self, folder):
        """Or it would download it into each config folder."""
        needs = {"dependencies": {"@opencode-ai/plugin": "*"}}
        (folder / "node_modules").symlink_to(self.packages)
        (folder / "package.json").write_text(json.dumps(needs))
        (folder / "package-lock.json").write_text(json.dumps({"packages": {"": needs}}))

    def create(self, path):
        return "write", {"filePath": str(path), "content": "pass"}

    def delegate(self, prompt):
        return "task", {"description": "Help", "prompt": prompt, "subagent_type": "general"}


class OpenCode2(Cli):
    name, chat, resume, prompt = "opencode2", ("run", "--standalone"), ("--continue",), ()

    def set_up(self):
        self.install_in("opencode2")
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{self.model.url}/v1", "apiKey": "mock"},
            "models": {"mock": {"limit": {"context": WINDOW, "output": 1000}}},
        }
        self.write(".config/opencode/opencode.json", {"model": "mock/mock", "provider": {"mock": provider}})
        switches = ("AUTOUPDATE", "MODELS_FETCH", "FREE_MODELS")
        self.env |= {f"OPENCODE_DISABLE_{switch}": "1" for switch in switches}

    def ask_before_commands(self):
        self.env["OPENCODE_CONFIG_CONTENT"] = json.dumps({"permission": {"bash": "ask"}})

    def shell(self, command):
        return "shell", {"command": command}

    def create(self, path):
        return "write", {"path": str(path), "content": "pass"}

    def delegate(self, prompt):
        return "subagent", {"description": "Help", "prompt": prompt, "agent": "general"}


class Copilot(Cli):
    name, chat, resume, prompt = "copilot", ("--no-auto-update",), ("--continue",), ("-p",)

    def set_up(self):
        self.write(".copilot/config.json", {"trustedFolders": [str(self.project)]})
        self.env |= {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_MODEL": "mock",
            "COPILOT_PROVIDER_MAX_PROMPT_TOKENS": str(WINDOW),
            "COPILOT_PROVIDER_BASE_URL": f"{self.model.url}/v1",
        }

    def create(self, path):
        self.chat += ("--allow-tool", "write")
        return "create", {"path": str(path), "file_text": "pass"}

    def delegate(self, prompt):
        return "task", {
            "name": "help",
            "description": "Help",
            "prompt": prompt,
            "agent_type": "general-purpose",
            "mode": "sync",
        }


class Dsh(Cli):
    name, chat, prompt = "dsh", ("--profile", "headless"), ()

    def set_up(self):
        models = [{"id": "deepseek-v4-flash", "contextWindow": WINDOW, "maxTokens": 1000}]
        typist = {"id": "typist", "name": Path(__file__).with_name("dsh_next_messages.mjs").as_uri()}
        configs = {"llm-deepseek": {"models": models}, "compaction-basic": {"retainTokens": 50}}
        rows = [{"id": name, "config": config} for name, config in configs.items()]
        self.write(".dsh/small.yml", [*rows, {"insert": [typist]}])
        self.chat += ("--patch", str(self.home / ".dsh/small.yml"))
        self.env |= {
            "DSH_TELEMETRY_DISABLED": "1",
            "DEEPSEEK_API_KEY": "mock",
            "DEEPSEEK_BASE_URL": f"{self.model.url}/v1",
        }
        self.install_in("dsh")

    def delegate(self, prompt):
        return "subagent", {"description": "Help", "prompt": prompt, "run_in_background": False}

    def say(self, first, *later):
        self.env["NEXT_MESSAGES"] = json.dumps(later)
        return super().say(first)


CLIS = {cli.name: cli for cli in (Claude, Codex, Gemini, Qwen, OpenCode, OpenCode2, Copilot, Dsh)}
