"""The MCP tools for the briefing."""

import json
from typing import Literal

from git_alltoone.briefing import opening, resume, scratch
from git_alltoone.locale import _
from git_alltoone.mcp_server.tools import BaseTools
from git_alltoone.model.notes import PRIVATE


class Tools(BaseTools):
    def resume(self, form: Literal["briefing", "brief", "opening", "json"] = "briefing") -> str:
        """Where the project stands: goal, next step, tasks, decisions with reasons, questions and warnings.
        Call it first in a new chat. json is complete and has the ids."""
        if form == "opening":
            return opening.opening_here(self.project, self.reader)
        overview = resume.resume_either(self.project, self.reader, is_complete=form == "json")[1]
        if form == "json":
            return json.dumps(resume.as_json(overview), ensure_ascii=False)
        return resume.brief(overview) if form == "brief" else resume.briefing(overview)

    def scratch(self, text: str) -> str:
        """Set the note that stays on this machine. An empty text clears it."""
        self.allowed(PRIVATE)
        scratch.write_scratch(self.project(), text)
        return _("Saved")
