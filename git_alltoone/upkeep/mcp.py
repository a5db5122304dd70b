"""The MCP tool for upkeep."""

from git_alltoone.mcp_server.tools import Answer, BaseTools
from git_alltoone.upkeep import optimize


class Tools(BaseTools):
    def optimize(self, dry_run: bool = False) -> Answer:
        """Report drift, clean without loss in one commit, and list the doubtful things as questions."""
        return optimize.as_json(optimize.optimize(self.project(), dry_run, self.reader))
