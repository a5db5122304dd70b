"""Branches, and landing them as a hosting site does: with no driver and no hooks."""

import shlex

LISTS = ("goal", "todo", "decisions", "questions", "files", "lessons", "conventions", "last_session")
_BARE = ("-c", "core.hooksPath=/dev/null", "-c", "merge.alltoone.driver=git merge-file %A %O %B")


def do(clone, *commands):
    for command in commands:
        clone.tool(*shlex.split(command))


def branch(clone, name, *commands, start="main"):
    clone.git("switch", "--quiet", "--create", name, start)
    do(clone, *commands, "pack")
    clone.git("switch", "--quiet", "main")


def land(clone, *branches, squash=False):
    for name in branches:
        clone.git(*_BARE, "merge", "--quiet", "--squash" if squash else "--no-ff", "--no-commit", name)
        clone.git(*_BARE, "commit", "--quiet", "--allow-empty", "--message", f"Land {name}")


def listed(clone):
    shown = clone.json("resume")
    return {key: shown[key] for key in LISTS} | {"codes": codes(shown)}


def codes(shown):
    return sorted(f["code"] for f in shown["health"]["findings"] if f["code"] != "uncommitted")


def waiting(clone):
    return sorted(
        name for name in clone.files() if name.startswith("context/changes/") and name.endswith(".txt")
    )


def shared(clone):
    return {name: data for name, data in clone.files().items() if not name.startswith("context/changes/")}
