"""The time, without importing datetime."""

import time


def now() -> str:
    """To the microsecond, so that two clones never write the same stamp."""
    seconds, microseconds = divmod(time.time_ns() // 1000, 1_000_000)
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(seconds)) + f".{microseconds:06}Z"


def is_our_stamp(updated: str) -> bool:
    return len(updated) == len(now()) and updated.endswith("Z")


def minute(seconds: float | None = None) -> str:
    """For people, in UTC. By default, now."""
    return time.strftime(
        "%Y-%m-%d %H:%MZ", time.gmtime(None if seconds is None else min(max(seconds, 0), 2**33))
    )


def today() -> str:
    """The user's own date."""
    return time.strftime("%Y-%m-%d")
