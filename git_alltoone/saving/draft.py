"""From the files to the files: take in hand edits, apply changes, fold, stamp and render."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence

from git_alltoone.checks.files import guessed_rewording
from git_alltoone.formats.decoding import decode, with_lf
from git_alltoone.formats.state import newer_format
from git_alltoone.git.trees import BASELINE, ask_files
from git_alltoone.locale import _, know_language
from git_alltoone.locale.terms import all_of, term
from git_alltoone.memory.apply import apply
from git_alltoone.memory.budget import Budget, language
from git_alltoone.memory.load import Baseline, dated, has_hand_edits, load_edits, read_lines, read_memory
from git_alltoone.memory.memory import QUEUED, Memory
from git_alltoone.memory.parsed_files import ParsedFiles, parse_files, same_stamp
from git_alltoone.memory.render import render, render_hot, verify
from git_alltoone.memory.version_stamp import headers_of, same_hot
from git_alltoone.model import names
from git_alltoone.model.changes import SESSION, Change
from git_alltoone.model.errors import Refusal
from git_alltoone.model.items import DROPPED, REVOKED, by_key
from git_alltoone.model.names import Files
from git_alltoone.model.quick_typing import NamedTuple
from git_alltoone.project import clock
from git_alltoone.project.baseline import Past, ask_head, find_baseline
from git_alltoone.project.chat_name import chat_name
from git_alltoone.project.last_good_copy import refuse_damage, unformatted
from git_alltoone.project.project import Project, with_recorded_settings
from git_alltoone.text.cleaning import quoted
from git_alltoone.text.secrets import HOW_TO_ALLOW, find_secrets

_NAMED = 5


class Draft(NamedTuple):
    """Memory with its hand edits taken in, not yet written."""

    files: Files
    memory: Memory
    budget: Budget
    head: Past
    baseline: Baseline | None
    lines: Memory  # What the files list, with the twins merged, before the records have had their say.
    # Where there are change files, `files` has them laid over, and these say how the draft is saved.
    unsaved: Mapping[str, bytes | None] = {}  # What saving it does to the work tree in any case.
    is_shared: bool = True  # It is saved in the shared files, and not as a change file.
    told: tuple[str, ...] = ()
    is_by_person: bool = False
    committed_records: Callable[[], Files] = dict
    change_texts: Callable[[], Iterable[str]] = tuple  # Of the change files that wait.

    @property
    def parsed(self) -> ParsedFiles:
        return self.budget.parsed

    def starting_from(self, files: Files) -> "Draft":
        """These files have the hand edits taken in, and the waiting changes laid over them."""
        parsed = parse_files(files)
        budget = Budget(parsed, self.budget.settings, self.budget.lang)
        memory = read_memory(parsed, clock.today())
        return self._replace(files=files, memory=memory, budget=budget, baseline=Baseline(parsed, True))

    @property
    def notices(self) -> list[str]:
        if self.told:
            return list(self.told)
        if not self.baseline and self.parsed.differences():
            return [_("the two copies disagreed with no earlier state to go by, so what either had is kept")]
        gone = [entry for entry in self.memory.archive.unwritten() if entry.state in (DROPPED, REVOKED)]
        told = [
            _(
                "the {kind} {text} was {state}",
                kind=term(e.item.kind),
                text=quoted(e.item.line, 80),
                state=term(e.state),
            )
            for e in gone[:_NAMED]
        ]
        if len(gone) > _NAMED:
            told.append(_("so were {count} more", count=len(gone) - _NAMED))
        guesses = [guessed_rewording(*pair).message for pair in self.memory.disputes.guessed]
        return [_("by a hand edit, {told}; the text is in context/archive.md", told=", ".join(told))] * bool(
            gone
        ) + guesses


class Written(NamedTuple):
    draft: Draft
    memory: Memory
    files: Files  # The new content of each file that changed.
    notices: list[str]
    made: Sequence[Change] = ()  # What there was to do of the changes to items, with their traces.


def open_shared(project: Project, files: Files | None = None, after_merge: bool = False) -> Draft:
    """The shared files alone. The caller holds the lock.

    `files` stands in for the work tree's. What a merge made is no hand edit.
    """
    answer = ask_head(project)
    try:
        found = project.read() if files is None else names.shared(files)
        settings = project.settings
    finally:
        head = answer()
    if files is None:
        refuse_damage(project, found, committed=head.files)
    settled = with_recorded_settings(found)
    files, committed = unformatted(project, {**found, **settled}, head.files)
    parsed, head = parse_files(files), head._replace(files=committed)
    if parsed.state.is_newer:
        raise newer_format(parsed.state.data)
    baseline = None if after_merge else find_baseline(project, files, parsed, head)
    lines = dated(read_lines(parsed, clock.today(), baseline), parsed)
    memory = load_edits(lines, parsed, baseline)
    if project.repo and has_hand_edits(memory):
        from git_alltoone.project.merged_edits import with_sides_recorded

        if recorded := with_sides_recorded(project.repo, files):
            files, settled = {**files, **recorded}, settled | recorded
            lines = dated(read_lines(parsed := parse_files(files), clock.today(), baseline), parsed)
            memory = load_edits(lines, parsed, baseline)
    return Draft(
        files,
        memory,
        Budget(parsed, settings, know_language(language(parsed, settings))),
        head,
        baseline,
        lines,
        unsaved=settled,
        is_by_person=project.is_by_person,
        change_texts=lambda: project.change_files.texts.values(),
        committed_records=lambda: (
            ask_files(project.repo, "HEAD", [names.RECORDS])()[1] if project.repo else {}
        ),
    )


def finish(
    draft: Draft,
    changes: Sequence[Change] = (),
    refill: bool = False,
    chat: str = "",
    source: str = "",
    packing: bool = False,
) -> Written:
    """What the files become. `packing` gives the version that a commit on top of HEAD must have."""
    budget, parsed = draft.budget, draft.parsed
    has_note = any(c.item.kind == SESSION for c in changes)  # It gets its version even if it folds at once.
    version = next_version(draft, packing) if has_note else 0
    memory, made = apply(draft.memory, changes, budget, os.urandom(8).hex(), clock.now(), version)
    if memory.records.is_changed and draft.is_shared:
        from git_alltoone.memory.scrubbing import forget_replaced

        forget_replaced(memory.records.fates, memory.records, draft.committed_records)
    memory = budget.fold(memory)
    if refill or _has_freed_room(draft, memory):
        memory = budget.fold(budget.refill(memory))
    texts = render_hot(memory, parsed, budget.lang)
    if draft.is_shared and (has_note or draft.unsaved or _needs_stamp(draft, _encoded(texts), packing)):
        header = memory.header._replace(
            version=next_version(draft, packing),
            updated=clock.now(),
            chat_ref=chat_of(draft, chat),
            source=source or "manual",
        )
        memory = budget.fold(memory._replace(header=header))
    texts = render(memory, parsed, budget.lang)
    changed = {name: text for name, text in texts.items() if text != parsed.texts.get(name)}
    verify(memory, changed)
    _refuse_new_secrets(draft, memory, changed)
    files = _encoded(changed)
    for name, data in files.items():
        decode(name, data)  # A file that would be too large to read again is refused now.
    return Written(draft, memory, files, draft.notices, made)


def chat_of(draft: Draft, given: str) -> str:
    """Who gets the credit. An agent often names its chat only once, so a name stands until the next."""
    return "" if draft.is_by_person else chat_name(given) or draft.memory.header.chat_ref


def next_version(draft: Draft, packing: bool = False) -> int:
    current = draft.memory.header.version
    if committed := [header.version for header in headers_of(draft.head.files)]:
        return max(committed) + 1 if packing else max(current, max(committed) + 1)
    return current + 1


def _needs_stamp(draft: Draft, hot: Files, packing: bool) -> bool:
    if not same_hot(hot, draft.files):
        return True
    if packing and draft.head.files:
        return not same_hot(hot, draft.head.files)
    # Both copies were edited by hand, and the header was not.
    if not draft.baseline or (old := draft.baseline.parsed) is draft.parsed:
        return False
    return same_stamp(old.headers[0], draft.parsed.headers[0]) and not same_hot(hot, _encoded(old.texts))


def _has_freed_room(draft: Draft, memory: Memory) -> bool:
    before = (draft.baseline.parsed if draft.baseline and draft.baseline.exact else draft.parsed).context
    hot = by_key(memory.hot)
    return bool(memory.backlog) and any(item.key not in hot for kind in QUEUED for item in before.of(kind))


def _refuse_new_secrets(draft: Draft, memory: Memory, texts: dict[str, str]) -> None:
    """A secret typed by hand must not spread to the twin, nor to the records."""
    records, texts = memory.records, {name: texts[name] for name in texts.keys() & set(BASELINE)}
    if records.is_changed:
        new = (record for tag, record in records.fates.records.items() if tag not in records.file.tags)
        texts[names.RECORDS] = "\n\n".join(value for record in new for value in record.writes.values())
    for name in texts:
        for secret in find_secrets(texts[name]):
            known = (*draft.head.files.values(), *(text.encode() for text in draft.change_texts()))
            if not any(secret.value.encode() in data for data in known):
                where = [path for path, text in draft.parsed.texts.items() if secret.value in text] or [name]
                message = _(
                    "{where}: holds a secret ({secret}), so nothing was written",
                    where=all_of(where),
                    secret=_(secret.shape),
                )
                fix = _(
                    "take it out by hand, and say where the secret is kept instead; {hint}",
                    hint=_(HOW_TO_ALLOW),
                )
                raise Refusal(message, fix)


def _encoded(texts: dict[str, str]) -> dict[str, bytes]:
    return {name: text.encode() for name, text in texts.items()}


def twins_in_step(draft: Draft) -> dict[str, bytes]:
    """The hot files that differ from their twins, with nothing else of a write."""
    texts = render_hot(draft.lines, draft.parsed, draft.budget.lang)
    return {name: text.encode() for name, text in texts.items() if text != draft.parsed.texts[name]}


def as_checked_out(wanted: Mapping[str, bytes | None], found: Files) -> dict[str, bytes | None]:
    """Those that differ from the work tree's, with its line ends."""
    files: dict[str, bytes | None] = {}
    for name, data in wanted.items():
        if data and b"\r\n" in found.get(name, b"")[:4000]:
            data = with_lf(data).replace(b"\n", b"\r\n")
        if data != found.get(name):
            files[name] = data
    return files
