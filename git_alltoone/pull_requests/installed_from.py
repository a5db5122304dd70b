"""Where this copy of the program came from, as pip recorded it."""

from contextlib import suppress
from importlib.metadata import PackageNotFoundError, distribution
from urllib.parse import urlsplit

from git_alltoone.hosts.loose_json import record_of, text_at, value_at


def installed_from() -> str:
    with suppress(PackageNotFoundError):
        return address_for_jobs(distribution("git-alltoone").read_text("direct_url.json") or "")
    return ""


def address_for_jobs(direct_url: str) -> str:
    """Empty for a folder or a file here, and for an address that needs a key or a login."""
    record = record_of(direct_url.encode())
    url, vcs = text_at(record, "url"), value_at(record, "vcs_info")
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or "@" in parts.netloc or parts.query:
        return ""
    if vcs:
        url = f"{text_at(vcs, 'vcs')}+{url}@{text_at(vcs, 'commit_id')}"
    folder = text_at(record, "subdirectory")
    return f"{url}#subdirectory={folder}" if folder else url
