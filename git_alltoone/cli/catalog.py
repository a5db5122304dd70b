"""Which module has which verbs, so that a call imports only its own."""

from git_alltoone.cli.call import VERBS, Verb

# In the order of the help: a module, and the first words of some of its verbs.
MODULES = (
    ("setup.cli", "init install"),
    ("briefing.cli", "resume"),
    ("recall.cli", "about"),
    ("tasks.cli", "todo"),
    ("decisions.cli", "goal decide revoke"),
    ("guards.cli", "guard"),
    ("decisions.cli", "question file"),
    ("recall.cli", "lesson"),
    ("briefing.cli", "scratch"),
    ("decisions.cli", "pin unpin confirm"),
    ("recall.cli", "remember"),
    ("recall.cli_search", "recall story stats tidy promote forget"),
    ("recall.cli", "model"),
    ("sync.cli", "pack sync"),
    ("pull_requests.cli", "gather ci"),
    ("health.cli", "check repair"),
    ("history.cli", "log diff"),
    ("recall.cli", "why"),
    ("upkeep.cli", "optimize"),
    ("settings.cli", "pause unpause"),
    ("setup.cli", "uninstall"),
    ("transfer.cli", "import export"),
    ("settings.cli", "config track"),
    ("agents.cli", "agents"),
    ("agents.cli_hooks", "budget agent-hook"),
    ("agents.cli", "ingest"),
    ("mcp_server.cli", "mcp"),
    ("web.cli", "ui"),
    ("cli.help", "help completion"),
    ("githooks.cli", "hook"),
    ("githooks.merge_driver", "merge-driver"),
)

ALIASES = {"save": "pack", "unpack": "resume", "--help": "help", "-h": "help"}


def verbs(first_word: str = "") -> dict[str, Verb]:
    """By name: all of them, or those that start with this word."""
    found: dict[str, Verb] = {}
    for module, words in MODULES:
        for word in words.split():
            if first_word in ("", word):
                __import__(f"git_alltoone.{module}")
                found |= {name: verb for name, verb in VERBS.items() if name.split()[0] == word}
    return found
