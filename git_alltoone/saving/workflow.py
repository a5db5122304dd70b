"""Opening memory for a write, under either workflow."""

from git_alltoone.project.project import Project
from git_alltoone.saving.draft import Draft, open_shared


def open_draft(project: Project, gathering: bool = False) -> Draft:
    """The caller holds the lock. A write to the shared files takes the waiting changes along."""
    draft = open_shared(project)
    is_proposed = project.writes_changes and not gathering
    if not (is_proposed or project.waiting.texts or project.waiting.size):
        return draft
    from git_alltoone.saving import change_drafts  # A direct project needs none.

    return change_drafts.proposing(project, draft) if is_proposed else change_drafts.gathering(project, draft)
