"""The failures that a user is told about. Anything else is a bug."""

from git_alltoone.locale import _


class Refusal(Exception):
    """Nothing was changed, for a reason the user can mend with `fix`."""

    def __init__(self, message: str, fix: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.fix = fix


class MovedOn(Refusal):
    def __init__(self) -> None:
        super().__init__(_("memory has changed since it was shown"))


class Inexact(Refusal):
    """An undo would not bring back just what was there."""

    def __init__(self) -> None:
        message = _("this can't be put back exactly as it was, so nothing was changed")
        super().__init__(message, _("make the change that you want by hand"))


class NeedsYes(Refusal):
    """A destructive change. A front door asks `question` and calls again with the answer."""

    def __init__(self, question: str) -> None:
        super().__init__(
            _("this needs the user's yes: {question}", question=question),
            _("ask, then run it again with --yes"),
        )
        self.question = question


class Unreadable(Refusal):
    """A memory file that can't be understood without guessing. `code` is that of its finding."""

    def __init__(
        self, path: str, cause: str, code: str = "unreadable", fix: str = "", repairable: bool = False
    ) -> None:
        """With no `fix`, the user is sent to an editor or to `repair`."""
        self.path = path
        self.cause = cause
        self.code = code
        self.repairable = repairable or not fix  # Whether the fix is to run `repair`.
        # For a file that `repair` doesn't look after.
        self.fix_elsewhere = fix or _("correct {path} by hand", path=path)
        super().__init__(
            f"{path}: {cause}", fix or _("{fix}, or run: git alltoone repair", fix=self.fix_elsewhere)
        )


class NotUtf8(Unreadable):
    def __init__(self, path: str, cause: str) -> None:
        resave = _("save {path} as UTF-8", path=path)
        super().__init__(
            path, cause, fix=_("{resave}, or run: git alltoone repair --from-history", resave=resave)
        )
        self.fix_elsewhere = resave


class NotJson(Unreadable):
    def __init__(self, path: str, line: int, complaint: str) -> None:
        super().__init__(path, _("not JSON at line {line}: {complaint}", line=line, complaint=complaint))
        self.complaint = complaint


class NotCommitted(Refusal):
    """The files are written, and git would not commit them."""

    def __init__(self, message: str, fix: str, git_said: str = "") -> None:
        super().__init__(f"{message}:\n{git_said}" if git_said else message, fix)
        self.git_said = git_said


class ModelFailed(Refusal):
    """The embedding model can't be had or run. Recall goes on by words."""
