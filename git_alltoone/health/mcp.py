"""The MCP tools for checking and mending memory."""

from git_alltoone.health import check, repair
from git_alltoone.health.to_changes import to_changes as convert
from git_alltoone.mcp_server.tools import Answer, BaseTools
from git_alltoone.model.findings import health_json


class Tools(BaseTools):
    def check(self) -> Answer:
        """The health of memory: each finding with its fix."""
        return health_json(check.check(self.project(), thorough=True).findings)

    def repair(self, to_changes: str = "") -> Answer:
        """Mend memory without loss: hand edits, missing files, unfinished and one-sided merges.
        With a base branch in to_changes, turn what this branch did to the shared files into a change file."""
        project = self.project()
        repaired = convert(project, to_changes) if to_changes else repair.repair(project)
        return {"steps": repaired.steps, "notices": repaired.notices, "health": self.check()}
