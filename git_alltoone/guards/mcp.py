"""The MCP tool for guards."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field

from git_alltoone.guards import commands
from git_alltoone.locale import _
from git_alltoone.mcp_server.tools import BaseTools, Confirm, Ref, takes_fields
from git_alltoone.memory.details import Given
from git_alltoone.model.items import DECISION


class Tools(BaseTools):
    @takes_fields(DECISION, commands.KEYS)
    def guard(
        self,
        action: Literal["set", "off", "list", "allow"] = "set",
        ref: Ref = "",
        files: Annotated[Sequence[str], Field(description="For allow: files or folders")] = (),
        why: str = "",
        confirm: Confirm = False,
        *,
        fields: Given,
    ) -> str:
        """Make a decision (ref) stop code that breaks it. off removes its guard, and needs confirm. allow
        lets the next commit change files in spite of it, for the reason why; ask the user first."""
        project = self.project()
        if action == "list":
            return "\n".join(
                line for one in commands.listed(project) for line in commands.lines_of(one)
            ) or _("None")
        if action == "off":
            return self.told(commands.remove_guard(project, ref, confirm))
        if action == "allow":
            return self.told(commands.allow(project, ref, files, why))
        return self.told(commands.set_guard(project, ref, fields, yes=confirm))
