"""The MCP tools for committing and pushing memory."""

from git_alltoone.briefing.opening_text import Handover
from git_alltoone.locale import _
from git_alltoone.mcp_server.tools import BaseTools, Confirm, Mood
from git_alltoone.model.errors import NeedsYes
from git_alltoone.project.global_memory import GlobalMemory
from git_alltoone.saving import pack
from git_alltoone.sync import sync
from git_alltoone.sync.handover import leave_outside, pack_with_handover


class Tools(BaseTools):
    def pack(
        self,
        note: str = "",
        failed: bool = False,
        chat: str = "",
        topic: str = "",
        progress: str = "",
        ask: str = "",
        mood: Mood = 0,
    ) -> str:
        """Save the context: commit memory alone, with a note on where we stopped. topic, progress and ask
        are for the next chat's opening."""
        handover = Handover(topic, progress, ask)
        project = self.keeper(self.reader) if any(handover) and not note else self.project()
        if isinstance(project, GlobalMemory):
            return leave_outside(project, handover, mood, self.reader)
        if any(handover):
            packed = pack_with_handover(project, handover, mood, "work", note, failed, chat)
        else:
            packed = pack.pack(project, note, failed, chat)
        result = (
            _("Saved v{version}", version=packed.version)
            if packed.changed
            else _("Nothing has changed since v{version}", version=packed.version)
        )
        return self.answer(
            result,
            *packed.notices,
            *(_("{cause} (fix: {fix})", cause=w.message, fix=w.fix) for w in packed.warnings),
        )

    def sync(self, confirm: Confirm = False) -> str:
        """Pack, fetch, merge and push the branch, with any code commits that it has. Needs confirm."""
        project = self.project()
        if not confirm:
            raise NeedsYes(
                _("Push the local memory to its own remote?")
                if project.is_local
                else _("Push this branch, with any code commits that it has?")
            )
        steps: list[str] = []
        steps.append(sync.sync(project, steps.append))
        return "\n".join(steps)
