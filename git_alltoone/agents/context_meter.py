"""The context meter: the host's own token count against its window, and never a guess."""

import re
import unicodedata
from contextlib import suppress
from http import HTTPStatus

from git_alltoone.hints.said_once import Chat, latest_chat
from git_alltoone.hosts.calls import Call
from git_alltoone.hosts.table import NO_COUNT, Host
from git_alltoone.hosts.tokens import Fill, last_fill
from git_alltoone.locale import N_, _
from git_alltoone.model.errors import Refusal
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.project.project import Project

ACTIONS = {0: "go-on", 75: "offer-new-chat", 85: "pack", 95: "pack-now"}
_ADVICE = {
    0: N_("The context is {percent}% full. There is room, so carry on."),
    75: N_("The context is {percent}% full. Offer the user a new chat: memory will carry the work over."),
    85: N_(
        "The context is {percent}% full. Remind the user to open a new chat, record what is new, and run: "
        'git alltoone pack --note "where we stopped"'
    ),
    95: N_(
        "The context is {percent}% full. Pack at once, before anything else, then ask the user to open a new "
        'chat: git alltoone pack --note "where we stopped"'
    ),
}

_UNITS = {"": 1, "k": 10**3, "к": 10**3, "тыс": 10**3, "千": 10**3, "万": 10**4} | dict.fromkeys(
    ("m", "м", "млн"), 10**6
)
_NUMBER = rf"([1-9]\d{{0,2}}(?:[,. _]\d{{3}}){{1,3}}|\d{{1,12}}(?:[.,]\d{{1,3}})?) ?({'|'.join(_UNITS)})"
_TYPED = rf"{_NUMBER}(?: ?/ ?| of | из ){_NUMBER}(?: tokens| токенов)?\.?"

_LONGEST_COUNT = 40  # Characters.
_WINDOWS = range(32_000, 2_100_000)
# The sizes of windows as people type them, in thousands, besides the multiples of 50.
_ODD_WINDOWS = (128, 131, 160, 192, 256, 258, 262, 272, 465, 512, 1024, 1048, 2048)


class Level(NamedTuple):
    used: float
    total: float

    @property
    def percent(self) -> int:
        return int(round(100 * self.used / self.total, 9))

    @property
    def threshold(self) -> int:
        """The highest one reached."""
        return max(threshold for threshold in ACTIONS if threshold <= self.percent)

    def advice(self) -> str:
        return _(_ADVICE[self.threshold], percent=self.percent)


def read_level(typed: str) -> Level:
    """`47/465`, `47k/465k`, `150 000 из 1M` or `85%`."""
    text = " ".join(unicodedata.normalize("NFKC", typed).lower().split())
    fix = _("give the tokens used, then the size of the window, as in: git alltoone budget 47/465")
    if share := re.fullmatch(r"(\d{1,3}(?:[.,]\d{1,2})?) ?%", text):
        text = f"{share[1]}/100"
    if not (match := re.fullmatch(_TYPED, text)):
        raise Refusal(_("{typed} is not USED/TOTAL", typed=repr(typed[:40])), fix)
    used, total = _number(match[1], match[2]), _number(match[3], match[4])
    # In 47/465k the unit serves both, and in 47000/465k it can't.
    unit = match[2] or (match[4] if used <= total else "")
    if match[4] and not unit and used < 1000:
        message = _("in {typed} the unit of {match} is unclear", typed=repr(typed), match=match[1])
        raise Refusal(message, _("give both a unit, as in 47k/1M"))
    level = Level(used * _UNITS[unit], total * _UNITS[match[4]])
    if not level.total or level.used > level.total:
        message = _("in {typed} the total must be above 0, and no less than what is used", typed=repr(typed))
        raise Refusal(message, fix)
    return level


def level_in_message(message: str, window: int) -> Level | None:
    """The fill, if that is all the user's message says. `window` is the size that the user has set, or 0.

    Two numbers may as well be statuses, ports, a date or a score, so the second must be a window's size.
    """
    if len(message) < _LONGEST_COUNT and "%" not in message:
        with suppress(Refusal):
            level = read_level(message)
            if re.search("(?i)tokens|токенов", message) or _is_count(
                int(level.used), int(level.total), window
            ):
                return level
    return None


def _is_count(used: int, total: int, window: int) -> bool:
    if window and total in (window, window // 1000):
        return True
    if total in _WINDOWS:
        return total % 1000 == 0 or total % 1024 == 0 or total // 1000 in _ODD_WINDOWS
    are_statuses = used >= HTTPStatus.OK and {used, total} <= set(HTTPStatus)
    are_powers_of_two = used.bit_count() == total.bit_count() == 1
    is_window = total in _ODD_WINDOWS or (total % 50 == 0 and 150 <= total <= 2000)
    return is_window and not are_statuses and not are_powers_of_two


def _number(typed: str, unit: str) -> float:
    is_grouped = re.fullmatch(r"[1-9]\d{0,2}(?:[,. _]\d{3})+", typed)
    if is_grouped and not (_UNITS[unit] == 10**6 and re.fullmatch(r"\d+[.,]\d+", typed)):
        return float(re.sub(r"\D", "", typed))
    return float(typed.replace(",", "."))


# A fill this low after a warning means that the host has compacted the chat, whether or not it told us.
_COMPACTED_BELOW = 60
_LEFT_BY_COMPACTION = 2 / 3  # At most. Gemini keeps 30% of a chat, and adds a summary.


def take_count(chat: Chat, host: Host, call: Call) -> None:
    """Some hosts count only at one event, so the chat keeps the last count for the others."""
    if host.meter == NO_COUNT:  # Cursor does send tokens, but they are a whole turn's bill.
        return
    fill = call.fill if call.fill.used else last_fill(host.name, call.transcript)
    chat.window = call.fill.window or (fill or Fill()).window or chat.window
    if fill is not None:
        if host.hooks and host.hooks.cries_compaction and fill.used < chat.used * _LEFT_BY_COMPACTION:
            chat.briefed = chat.files = chat.told = ""
        chat.used = fill.used


def level_of(project: Project, chat: Chat) -> Level | None:
    window = chat.window or (chat.used and project.settings["context_window"])
    return Level(chat.used, window) if chat.used and window else None


def warning(project: Project, chat: Chat, least: int = 0) -> str:
    """What the chat has not heard yet, if the fill has reached `least` percent."""
    level = level_of(project, chat)
    if level is None:
        if least or not chat.used or chat.said_no_window:
            return ""
        chat.said_no_window = True
        return _(
            "AllToOne: the host counts {used} tokens but gives no window size, so the context meter is off. "
            "Do not guess. The user can set it: git alltoone config context_window TOKENS",
            used=chat.used,
        )
    if level.percent < _COMPACTED_BELOW:
        chat.said = 0
    if level.threshold <= chat.said or level.percent < least:
        return ""
    chat.said = level.threshold
    return level.advice()


def last_level(project: Project) -> Level:
    chat = latest_chat(project)
    if level := level_of(project, chat):
        return level
    if chat.used:
        message = _(
            "the host counted {used} tokens in the latest chat, but gave no size of its window",
            used=chat.used,
        )
        raise Refusal(message, "git alltoone config context_window TOKENS")
    fix = _("give the numbers that your agent shows, as in: git alltoone budget 47/465")
    raise Refusal(_("no host has given a token count for the latest chat"), fix)
