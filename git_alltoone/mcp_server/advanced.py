"""The tools that `--advanced` adds."""

from itertools import islice
from typing import Annotated, Literal

from pydantic import Field

from git_alltoone.briefing import about, scratch
from git_alltoone.decisions import commands as items
from git_alltoone.decisions import confirm as confirming
from git_alltoone.decisions import pins
from git_alltoone.health import check, repair
from git_alltoone.health import to_changes as converting
from git_alltoone.history import log as history
from git_alltoone.history import why
from git_alltoone.mcp_server.tools import Answer, Confirm, Ref, Tools
from git_alltoone.model.errors import NeedsYes
from git_alltoone.model.findings import health_json
from git_alltoone.model.notes import PRIVATE
from git_alltoone.pull_requests import ci, gather
from git_alltoone.recall import promote_forget, queries
from git_alltoone.sync import sync
from git_alltoone.text.cleaning import quoted
from git_alltoone.upkeep import optimize


class AdvancedTools(Tools):
    def goal(self, text: str, confirm: Confirm = False) -> str:
        """Set the goal. Replacing one needs confirm."""
        return self.told(items.set_goal(self.project(), text, confirm))

    def revoke(self, ref: Ref, confirm: Confirm = False) -> str:
        """End a decision; it stays in the archive. Needs confirm."""
        return self.told(items.revoke(self.project(), ref, confirm))

    def file(self, action: Literal["add", "rm"], path: str, role: str = "", confirm: Confirm = False) -> str:
        """List a key file with its role, or take it off the list. Rewriting a role needs confirm."""
        project = self.project()
        return self.told(
            items.add_file(project, path, role, confirm)
            if action == "add"
            else items.remove_file(project, path)
        )

    def pin(self, ref: Ref) -> str:
        """Keep an item or a note in every briefing."""
        return self.told(pins.pin(self.project(), ref))

    def unpin(self, ref: Ref) -> str:
        """Let the briefing cut it again."""
        return self.told(pins.unpin(self.project(), ref))

    def confirm(self, ref: Ref) -> str:
        """Clear the mark on an item or a note that may be out of date, once it is known to hold still."""
        return self.told(confirming.confirm(self.project(), ref, self.reader))

    def about(self, paths: Annotated[list[str], Field(min_length=1, max_length=100)]) -> Answer:
        """The role, decisions, lessons, conventions and tasks that bear on files. Ask before you edit one."""
        return about.as_json(about.about(self.project(), paths, self.folder, self.reader))

    def scratch(self, text: str) -> str:
        """Set the note that stays on this machine. An empty text clears it."""
        self.allowed(PRIVATE)
        scratch.write_scratch(self.project(), text)
        return "Saved"

    def check(self) -> Answer:
        """The health of memory: each finding with its fix."""
        return health_json(check.check(self.project(), thorough=True).findings)

    def repair(self, to_changes: str = "") -> Answer:
        """Mend memory without loss: hand edits, missing files, unfinished and one-sided merges.
        With a base branch in to_changes, turn what this branch did to the shared files into a change file."""
        project = self.project()
        repaired = converting.to_changes(project, to_changes) if to_changes else repair.repair(project)
        return {"steps": repaired.steps, "notices": repaired.notices, "health": self.check()}

    def sync(self, confirm: Confirm = False) -> str:
        """Pack, fetch, merge and push the branch, with any code commits that it has. Needs confirm."""
        if not confirm:
            raise NeedsYes("Push this branch, with any code commits that it has?")
        steps: list[str] = []
        steps.append(sync.sync(self.project(), steps.append))
        return "\n".join(steps)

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

    def optimize(self, dry_run: bool = False) -> Answer:
        """Report drift, clean without loss in one commit, and list the doubtful things as questions."""
        return optimize.as_json(optimize.optimize(self.project(), dry_run, self.reader))

    def log(self, limit: Annotated[int, Field(ge=1, le=200)] = 10) -> Answer:
        """Memory's versions, newest first: what changed, and by which chat."""
        return {"versions": list(map(history.version_json, islice(history.log(self.project()), limit)))}

    def diff(self, old: str = "", new: str = "") -> Answer:
        """The items that differ between two commits or versions (v7); by default HEAD and the work tree."""
        return {"changes": list(map(history.change_json, history.diff(self.project(), old, new)))}

    def why(self, text: str) -> Answer:
        """Find a decision: its reason, what it replaced, and the commit and code that came with it."""
        return {"decisions": list(map(why.reason_json, why.why(self.project(), text)))}

    def story(self, day: str = "") -> Answer:
        """One day's notes and decisions in order. The day is YYYY-MM-DD; today by default."""
        with self.library() as library:
            day, entries = queries.story(library, day)
        return {"day": day, "results": list(map(queries.document_json, entries))}

    def stats(self) -> Answer:
        """Counts of what recall searches."""
        with self.library() as library:
            return queries.stats(library)

    def tidy(self, dry_run: bool = False) -> Answer:
        """Sink the notes that have faded. An exact query still finds them."""
        with self.library() as library:
            return {name: len(notes) for name, notes in queries.tidy(library, dry_run)._asdict().items()}

    def promote(self, ref: Ref) -> str:
        """Copy a lesson or a note from the project to the global memory."""
        with self.library() as library:
            document, is_new = promote_forget.promote(library, ref)
        return f"{'Promoted' if is_new else 'Global already'}: {quoted(document.text)}"

    def forget(self, ref: Ref, confirm: Confirm = False) -> str:
        """Remove a note or a lesson. Needs confirm."""
        with self.library() as library:
            copies, notices = promote_forget.forget(library, ref, confirm)
        return self.answer(f"Removed from {' and '.join(copy.source for copy in copies)}", *notices)
