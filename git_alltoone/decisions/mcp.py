"""The MCP tools for decisions, the goal, questions, key files and pins."""

from typing import Literal

from git_alltoone.decisions import decide, goal_and_questions, key_files, pins
from git_alltoone.decisions.confirm import confirm as confirm_item
from git_alltoone.decisions.goal_and_questions import question_lines
from git_alltoone.locale import _
from git_alltoone.mcp_server.tools import BaseTools, Confirm, Ref, takes_fields
from git_alltoone.memory.details import Given
from git_alltoone.model.items import DECISION, QUESTION


class Tools(BaseTools):
    @takes_fields(DECISION)
    def decide(
        self,
        what: str,
        why: str,
        pin: bool = False,
        supersedes: Ref = "",
        confirm: Confirm = False,
        *,
        fields: Given,
    ) -> str:
        """Record a decision with its reason. pin keeps it in every briefing. Superseding needs confirm.
        When the user states a rule that a diff can show, give it a guard, which stops code that breaks it."""
        return self.told(decide.decide(self.project(), what, why, supersedes, confirm, fields, pin))

    @takes_fields(QUESTION)
    def question(
        self,
        action: Literal["add", "pause", "resolve", "list"],
        text: str = "",
        ref: Ref = "",
        answer: str = "",
        *,
        fields: Given,
    ) -> str:
        """Record what is undecided (text), put it on hold (ref), close it (ref and answer), or list them."""
        project = self.project()
        if action == "list":
            return "\n".join(question_lines(project)) or _("None")
        if action == "add":
            return self.told(goal_and_questions.add_question(project, text, fields.get("in", ())))
        if action == "pause":
            return self.told(goal_and_questions.pause_question(project, ref or text))
        return self.told(goal_and_questions.resolve_question(project, ref or text, answer))

    def goal(self, text: str, confirm: Confirm = False) -> str:
        """Set the goal. Replacing one needs confirm."""
        return self.told(goal_and_questions.set_goal(self.project(), text, confirm))

    def revoke(self, ref: Ref, confirm: Confirm = False) -> str:
        """End a decision; it stays in the archive. Needs confirm."""
        return self.told(decide.revoke(self.project(), ref, confirm))

    def file(self, action: Literal["add", "rm"], path: str, role: str = "", confirm: Confirm = False) -> str:
        """List a key file with its role, or take it off the list. Rewriting a role needs confirm."""
        project = self.project()
        return self.told(
            key_files.add_file(project, path, role, confirm)
            if action == "add"
            else key_files.remove_file(project, path)
        )

    def pin(self, ref: Ref) -> str:
        """Keep an item or a note in every briefing."""
        return self.told(pins.pin(self.project(), ref))

    def unpin(self, ref: Ref) -> str:
        """Let the briefing cut it again."""
        return self.told(pins.unpin(self.project(), ref))

    def confirm(self, ref: Ref) -> str:
        """Clear the mark on an item or a note that may be out of date, once it is known to hold still."""
        return self.told(confirm_item(self.project(), ref, self.reader))
