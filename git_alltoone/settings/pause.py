"""Stopping writes and reminders in one clone. The hooks and the driver go on, so merging stays safe."""

from git_alltoone.project.project import PAUSED, Project

_PAUSES = "pauses"  # A byte for each.


def pause(project: Project) -> bool:
    """False if it was paused already."""
    with project.locked():
        was_paused = project.is_paused
        project.shared.write(PAUSED, b"")
        project.shared.write(_PAUSES, b"." * (count_pauses(project) + 1))
    return not was_paused


def count_pauses(project: Project) -> int:
    return len(project.shared.read(_PAUSES) or b"")


def unpause(project: Project) -> bool:
    """False if it was not paused."""
    was_paused = project.is_paused
    project.shared.remove(PAUSED)
    return was_paused
