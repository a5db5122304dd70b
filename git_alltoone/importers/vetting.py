"""What an importer found, held to the rules for any text on its way into memory."""

from git_alltoone.importers.found import Found, FoundItem
from git_alltoone.locale import _
from git_alltoone.model import bounds
from git_alltoone.model.errors import Refusal
from git_alltoone.model.items import GOAL
from git_alltoone.model.notes import Note
from git_alltoone.text.secrets import HOW_TO_ALLOW, find_secrets

_TITLE = 600  # Characters of a long note's first line that each of its parts repeats.


def vetted(found: Found, where: str) -> Found:
    """Reading undoes escapes, so a secret may show only now. A note too long to keep whole comes in parts."""
    fields = (text for e in found.entries for text in (e.item.text, e.item.reason, e.successor))
    for text in (*fields, *(text for note in found.notes for text in (note.text, note.ref))):
        for secret in find_secrets(text):
            raise secret_refusal(where, secret.shape)
        if text.encode(errors="replace").decode() != text:
            message = _("{where} holds half of a Unicode character", where=where)
            raise Refusal(message, _("mend or remove the lone \\uD800-like escape"))
    entries = [entry for entry in map(_trimmed, found.entries) if entry.item.text]
    notes = [part for note in found.notes for part in _parts(note) if part.text]
    return found._replace(entries=entries, notes=notes)


def secret_refusal(where: str, shape: str) -> Refusal:
    message = _("{where} holds a secret ({secret}), so nothing was imported", where=where, secret=_(shape))
    fix = _("take it out there, and say where the secret is kept instead; {hint}", hint=_(HOW_TO_ALLOW))
    return Refusal(message, fix)


def _trimmed(entry: FoundItem) -> FoundItem:
    item = entry.item
    text = " ".join(item.text.splitlines()) if item.kind == GOAL else item.text
    item = item._replace(text=_plain(text), reason=_plain(item.reason))
    return entry._replace(item=item, card=entry.card and _parts(entry.card)[0])


def _parts(note: Note) -> list[Note]:
    text, texts = _plain(note.text), []
    title, at, room = text.partition("\n")[0][:_TITLE], 0, bounds.ITEM_CHARACTERS - _TITLE - 1
    if len(text) <= bounds.ITEM_CHARACTERS:
        return [note._replace(text=text)]
    while at < len(text):
        end = at + room
        if end < len(text):
            end = next((cut for gap in "\n " if (cut := text.rfind(gap, at + room // 2, end)) > 0), end)
        texts.append((f"{title}\n" if at else "") + text[at:end])
        at = end
    return [note._replace(text=_plain(part)) for part in texts]


def _plain(text: str) -> str:
    return text.replace("\r\n", "\n").strip().lstrip("\ufeff").strip()
