"""A claim as details.md has it, for other clones to read.

desk on main, 2026-03-01T10:00:00Z, clone 5f0c2a91
"""

import re
import time

from git_alltoone.model.claims import Claim
from git_alltoone.text.dates import instant


def write_claim(claim: Claim) -> str:
    at = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(claim.at))
    return f"{claim.who} on {claim.branch or 'HEAD'}, {at}, clone {claim.clone}"


def read_claim(line: str, texts: tuple[str, ...]) -> Claim | None:
    found = re.fullmatch(r"(.*) on (\S+), (\S+), clone (\w+)", line[:1000])
    return Claim(texts, found[1], found[2], instant(found[3]), clone=found[4]) if found else None
