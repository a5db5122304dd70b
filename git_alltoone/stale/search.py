"""The search for stale marks, which is needed only when HEAD or memory has changed."""

from collections.abc import Sequence
from functools import partial

from git_alltoone.git.repo import Repo
from git_alltoone.model.items import FILE
from git_alltoone.model.stale_marks import Claim, Mark
from git_alltoone.project.project import Project
from git_alltoone.text.mentions import as_path, paths_in, symbols_in, tells_of_removal


def search(
    project: Project, repo: Repo, head: str, depth: str, claims: Sequence[Claim], thorough: bool
) -> list[tuple[int, Mark]]:
    """Each mark with the place of its claim."""
    lines = [(at, line) for at, claim in enumerate(claims) for line in claim.lines]
    paths = [(at, line, name) for at, line in lines for name in paths_in(line)]
    paths += [(at, c.item.line, as_path(c.item.text)) for at, c in enumerate(claims) if c.item.kind == FILE]
    paths += [(at, claim.item.line, place) for at, claim in enumerate(claims) for place in claim.places]
    # What is on the disk is not gone, and that takes no git to tell.
    absent = {name for name in {name for *_, name in paths} if name and not project.holds(name)}
    paths = [named for named in paths if named[2] in absent]
    symbols = [(at, line, name) for at, line in lines for name in symbols_in(line)]
    if not (paths or symbols):
        return []
    from git_alltoone.stale import gone, order

    suspects: list[tuple[int, order.Mention, Mark]] = []
    # A key file's path is whole, while a bare name in a sentence is still right after a move.
    whole = [
        (at, line, name)
        for at, line, name in paths
        if claims[at].item.key == f"{FILE}:{name}" or name in claims[at].places
    ]
    for named, scan, find in (
        (whole, gone.PATHS, partial(gone.gone_paths, are_whole=True)),
        ([named for named in paths if named not in whole], gone.PATHS, gone.gone_paths),
        (symbols, gone.SYMBOLS, gone.gone_symbols),
    ):
        removals = gone.removals(project, repo, head, depth, scan, thorough) if named else []
        found = find(project, repo, head, removals, {name for *_, name in named})
        for at, line, name in named:
            if (went := found.get(name)) and not _saw_it_coming(claims[at], name, went.now):
                mention = order.Mention(line, name, claims[at].item.date, went.commit, went.time)
                suspects.append((at, mention, Mark(name, went.commit, went.path, went.now)))
    earlier = order.written_before(project, repo, head, [mention for _, mention, _ in suspects], thorough)
    return list(dict.fromkeys((at, mark) for at, mention, mark in suspects if mention in earlier))


def _saw_it_coming(claim: Claim, name: str, new_path: str) -> bool:
    text = "\n".join(claim.lines)
    return tells_of_removal(text, name) or new_path in (path.rstrip("/") for path in paths_in(text))
