"""What the headings and labels above a line say about it."""

import re
from typing import NamedTuple

from git_alltoone.importers import cues
from git_alltoone.importers.found import LIVE, UNCLEAR
from git_alltoone.importers.headings import ASIDE, FOCUS, PROSE, heading_role
from git_alltoone.model.items import DECISION, DONE, QUESTION, TASK
from git_alltoone.text.dates import day_in


class Scope(NamedTuple):
    role: str = ""
    group: str = ""  # The subheading or label between the line and the heading that gave the role.
    state: str = LIVE
    day: str = ""
    session: str = ""  # The day of the log entry that a list of tasks belongs to.

    def under(self, title: str) -> "Scope":
        role = heading_role(title, by_subject=self.role in ("", PROSE, FOCUS))
        day = day_in(title) or self.day
        if self.role == ASIDE:
            return self._replace(day=day)
        state, bare = cues.marked_state(title)
        if not role:
            hint = UNCLEAR if self.role in (TASK, QUESTION) and cues.hints_at_finished(title) else LIVE
            group = bare.strip("*_:： ") or self.group
            inherited = "" if self.role == FOCUS else self.role
            return self._replace(role=inherited, group=group, state=state or self.state or hint, day=day)
        if title.lstrip("*").startswith(tuple(cues.TICKS)):
            state = LIVE  # A tick in front of "Next steps" is an ornament.
        state = DONE if role == DONE else state or (UNCLEAR if self.state else LIVE)
        if role == DONE and self.role == QUESTION:
            role = QUESTION
        return Scope(role, "", state, day, day if role in (TASK, DONE) else "")

    def led_into(self, sentence: str) -> "Scope":
        """Below a sentence that ends in a colon. It may say that the list is of another kind."""
        last = re.split(r"[.!?] |。", sentence)[-1]
        role = heading_role(last, by_subject=False)
        is_past = (
            cues.tells_of_the_past(sentence, in_a_log=True)
            or cues.hints_at_finished(sentence)
            or (role != TASK and cues.tells_what_exists(last))
        )
        if self.role in (FOCUS, DECISION) and (role == PROSE or (is_past and self.role == FOCUS)):
            return self._replace(role=PROSE)
        is_new = role in (TASK, QUESTION, DECISION) and self.role in ("", PROSE)
        return self._replace(role=role, group="") if is_new else self
