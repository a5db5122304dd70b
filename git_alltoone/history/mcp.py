"""The MCP tools for memory's history."""

from itertools import islice
from typing import Annotated

from pydantic import Field

from git_alltoone.history import log
from git_alltoone.mcp_server.tools import Answer, BaseTools


class Tools(BaseTools):
    def log(self, limit: Annotated[int, Field(ge=1, le=200)] = 10) -> Answer:
        """Memory's versions, newest first: what changed, and by which chat."""
        return {"versions": list(map(log.version_json, islice(log.log(self.project()), limit)))}

    def diff(self, old: str = "", new: str = "") -> Answer:
        """The items that differ between two commits or versions (v7); by default HEAD and the work tree."""
        return {"changes": list(map(log.change_json, log.diff_of(self.project(), old, new)))}
