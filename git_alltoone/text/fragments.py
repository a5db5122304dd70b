"""When a few typed characters name a longer text or an id."""

import re


def has_fragment(text: str, fragment: str) -> bool:
    """In any case. A number matches only whole: `2` is not in `Node 22`, `v2` or `2.5`."""
    text, fragment = text.casefold(), fragment.casefold()
    if not fragment or fragment not in text:
        return False
    neighbour = "[0-9a-zа-яё]" if fragment.isdecimal() else "[0-9]"
    before = rf"(?<!{neighbour})(?<![0-9][.,])" if fragment[0].isdecimal() else ""
    after = rf"(?!{neighbour}|[.,][0-9])" if fragment[-1].isdecimal() else ""
    return not (before or after) or bool(re.search(before + re.escape(fragment) + after, text))


def starts_id(whole_id: str, typed: str) -> bool:
    """Digits alone are more likely a year or a ticket's number than the start of an id."""
    return len(typed) > 3 and not typed.isdecimal() and whole_id.startswith(typed.casefold())
