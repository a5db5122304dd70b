"""The files that hold memory, by their paths from the project's root."""

import re
from collections.abc import Mapping

HANDOFF = "handoff.md"
FOLDER = "context"
STATE = "context/state.json"
DECISIONS = "context/decisions-active.md"
QUESTIONS = "context/open-questions.md"
BACKLOG = "context/backlog.md"
ARCHIVE = "context/archive.md"
LESSONS = "context/lessons.md"
CONVENTIONS = "context/conventions.md"
DETAILS = "context/details.md"  # Memory from an older release may lack it.
RECORDS = "context/records.txt"
CONFIG = "context/config.json"
NOTES = "context/notes"
NOTES_GLOB = f"{NOTES}/[0-9][0-9][0-9][0-9]-[0-9][0-9].md"

# Changes that wait to be gathered into the files above, which are the shared ones.
CHANGES = "context/changes"
CHANGES_GLOB = f"{CHANGES}/*.txt"
CHANGES_README = f"{CHANGES}/README.md"
LEDGER = "context/gathered.txt"  # Of format 2. The next gather moves it into the records.

HANDOFF_IN_CAPITALS = "HANDOFF.md"  # Read and written under the name HANDOFF.
SCRATCH_FOLDER = ".agnes"
SCRATCH = f"{SCRATCH_FOLDER}/session-state.json"
OPENCODE_STATE = ".opencode/handoff/STATE.md"
MARKDOWN = (".md", ".markdown", ".mdc", ".mdx")

HOT = (HANDOFF, STATE, DECISIONS, QUESTIONS)
COLD = (BACKLOG, ARCHIVE, LESSONS, CONVENTIONS)
MEMORY = (*HOT, *COLD, DETAILS, RECORDS, CONFIG)
SHARED_PATHSPECS = (*MEMORY, HANDOFF_IN_CAPITALS, NOTES_GLOB)
CHANGES_PATHSPECS = (CHANGES_GLOB, CHANGES_README, LEDGER)
PATHSPECS = (*SHARED_PATHSPECS, *CHANGES_PATHSPECS)

# Contents by name. A file that doesn't exist has no entry.
Files = Mapping[str, bytes]

# Each makes its folder a package.
MANIFESTS = (
    "pyproject.toml", "package.json", "Cargo.toml", "go.mod", "composer.json", "pom.xml", "build.gradle",
    "build.gradle.kts", "Gemfile", "mix.exs", "pubspec.yaml", "Package.swift", "setup.py", "deno.json",
)  # fmt: skip


def looks_ours(name: str, data: bytes) -> bool:
    """Other tools have a handoff.md or a context/state.json too."""
    is_marked = b'"resume_log"' in data or b"\nchat_ref:" in data[:2000]
    return name == DECISIONS or (name in (HANDOFF, HANDOFF_IN_CAPITALS, STATE) and is_marked)


def is_notes(path: str) -> bool:
    folder, _, name = path.rpartition("/")
    month = name.removesuffix(".md")
    return folder == NOTES and len(name) == 10 and month[4:5] == "-" and (month[:4] + month[5:]).isdecimal()


def is_change(path: str) -> bool:
    return path.endswith(".txt") and path.rpartition("/")[0] == CHANGES


def is_shared(name: str) -> bool:
    return name in MEMORY or is_notes(name)


def shared(files: Files) -> dict[str, bytes]:
    return {name: data for name, data in files.items() if not name.startswith((CHANGES, LEDGER))}


def items_only(files: Files) -> dict[str, bytes]:
    """The shared files but for the settings."""
    return {name: data for name, data in shared(files).items() if name != CONFIG}


def memory_name(path: str) -> str | None:
    """The name that a path from the root goes by, if the file is memory."""
    if path == HANDOFF_IN_CAPITALS:
        return HANDOFF
    return path if is_change(path) or is_shared(path) or path in (CHANGES_README, LEDGER) else None


def is_our_subject(subject: str) -> bool:
    """Of a commit that we made. The setting commit_prefix may go before it."""
    if "ctx: " not in subject:
        return False
    kinds = "goal|task|decision|question|file|lesson|note|convention|session|setting"
    others = r"(?:changes after )?v\d+|optimize|(?:keep|turn|remove) th\w+ (?:merge|memory|branch)"
    return bool(re.search(rf"(?:^| )ctx: (?:{others}|{kinds})\b", subject))
