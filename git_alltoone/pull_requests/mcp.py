"""The MCP tools for the pull-requests workflow."""

from typing import Annotated, Literal

from pydantic import Field

from git_alltoone.mcp_server.tools import Answer, BaseTools, Confirm
from git_alltoone.pull_requests import ci, gather


class Tools(BaseTools):
    def gather(self, dry_run: bool = False, confirm: Confirm = False) -> Answer:
        """Move the waiting change files into the shared files, in one commit. Other branches than the default
        need confirm."""
        return gather.as_json(gather.gather(self.project(), dry_run, confirm))

    def ci(
        self,
        site: Literal["github", "gitea", "forgejo", "gitlab"],
        protected: bool = False,
        package: Annotated[str, Field(description="Where pip gets git-alltoone; ask the user")] = "",
        confirm: Confirm = False,
    ) -> Answer:
        """Write the CI files that check pull requests and gather; protected gathers through a pull request.
        Replacing a file of the user's needs confirm."""
        done = ci.write(self.project(), site, protected, package, confirm)
        return {"written": done.paths, "notices": done.notices}
