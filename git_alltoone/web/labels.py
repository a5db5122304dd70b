"""What the page calls the things that the code knows by a name."""

from git_alltoone.formats import vocabulary
from git_alltoone.locale import N_, _, language
from git_alltoone.locale.terms import term
from git_alltoone.model.fields import ROWS

LABELS = {
    "tab": {
        "now": N_("Now"),
        "history": N_("History"),
        "recall": N_("Recall"),
        "settings": N_("Settings"),
        "briefing": N_("Briefing"),
    },
    "done": {
        "added": N_("Task added."),
        "waiting": N_("Task added to the backlog."),
        "done": N_("Task done."),
        "dropped": N_("Task dropped."),
        "reworded": N_("Task reworded."),
        "resolved": N_("Question resolved."),
        "unchanged": N_("There was nothing to change."),
        "saved": N_("Settings saved."),
        "tidied": N_("Notes tidied."),
        "optimized": N_("Memory optimized."),
        "changed": N_("Task changed."),
        "moved first": N_("Task moved first."),
        "noted": N_("Progress noted."),
        "reopened": N_("Task reopened."),
        "kept": N_("Task kept."),
        "started": N_("Task started."),
        "stopped": N_("Task given back."),
        "goal": N_("Goal set."),
        "decided": N_("Decision recorded."),
        "superseded": N_("Decision superseded by:"),
        "guarded": N_("Guard saved."),
        "revoked": N_("Decision revoked."),
        "asked": N_("Question added."),
        "removed": N_("Key file taken off the list."),
        "corrected": N_("Corrected."),
        "remembered": N_("Remembered."),
        "forgotten": N_("Forgotten."),
        "pinned": N_("Pinned."),
        "unpinned": N_("Unpinned."),
        "confirmed": N_("Confirmed."),
        "gathered": N_("Changes gathered."),
        "undone": N_("Undone."),
    },
    "finding": {
        "uncommitted": N_("Not committed yet"),
        "behind": N_("Memory lags behind the code"),
        "over-limit": N_("Over a limit"),
        "key-file-missing": N_("A key file is gone"),
        "twins-disagree": N_("The two copies disagree"),
        "headers-differ": N_("The two copies have different versions"),
        "secret": N_("A secret is in memory"),
        "private-note": N_("A private note is in a tracked file"),
        "closed-and-listed": N_("Both closed and open"),
        "goal-disputed": N_("Two goals compete"),
        "unfinished-merge": N_("A merge is unfinished"),
        "dropped-side": N_("A merge dropped one side"),
        "hooks-missing": N_("The hooks are not installed"),
        "driver-missing": N_("The merge driver is not installed"),
        "bad-setting": N_("A setting is ignored"),
        "paused": N_("Memory is paused"),
        "decision-disputed": N_("A decision has two successors"),
        "decisions-side-by-side": N_("Two decisions on one subject"),
        "bad-guard": N_("A guard is skipped"),
        "wording-disputed": N_("An item has two wordings"),
        "unmatched-change": N_("A change names no item"),
        "bad-record": N_("A record can't be read"),
        "taken-as-reworded": N_("A retyped line kept old details"),
        "answer-disputed": N_("A question has two answers"),
        "task-circle": N_("Tasks wait for each other"),
        "bad-change": N_("A change file is skipped"),
        "lost-write": N_("Uncommitted memory was deleted"),
        "many-changes": N_("Many changes wait"),
    },
    "setting": {
        "lang": N_("Language"),
        "unpack_triggers": N_("Trigger phrases"),
        "session_start": N_("A new chat is given"),
        "autocommit": N_("Commit after every write"),
        "auto_snapshot": N_("Commit before compaction"),
        "half_life_days": N_("Half-life, in days"),
        "stale_days": N_("Stale after, in days"),
        "previous_chat": N_("Quote the previous chat"),
        "speak_up": N_("Speak up"),
        "auto_ingest": N_("Automatic ingest"),
        "limits.handoff_bytes": N_("handoff.md, bytes"),
        "limits.handoff_lines": N_("handoff.md, lines"),
        "limits.state_bytes": N_("state.json, bytes"),
        "limits.decisions_bytes": N_("Decisions, bytes"),
        "limits.questions_bytes": N_("Open questions, bytes"),
        "limits.goal_characters": N_("Goal, characters"),
        "limits.files": N_("Key files"),
        "limits.tasks": N_("Tasks"),
        "limits.log_entries": N_("Log entries"),
        "limits.decisions": N_("Active decisions"),
        "workflow": N_("Workflow"),
        "claims": N_("Claims on tasks"),
        "claim_minutes": N_("A claim lapses after, in minutes"),
    },
    "hint": {
        "lang": N_("Of the briefing and of this page."),
        "unpack_triggers": N_(
            "A message of just such a phrase brings the briefing. One per line. An empty box brings the "
            "usual ones back."
        ),
        "session_start": N_("The opening says only where you stopped and what to ask."),
        "autocommit": N_("Memory alone is committed, never your code."),
        "auto_snapshot": N_("The hook commits memory that has changed before the agent's chat is compacted."),
        "half_life_days": N_("A note that nobody recalls loses half its freshness in this time."),
        "stale_days": N_("Optimize asks about a task or question that has not changed for this long."),
        "previous_chat": N_(
            "If a chat ends without a pack, the next briefing on this machine quotes its last request and "
            "answer."
        ),
        "speak_up": N_("A prompt or a started task brings what memory, history and old chats hold on it."),
        "auto_ingest": N_("The hooks take your chats into a private log that recall searches."),
        "workflow": N_(
            "With pull requests, a write adds a change file, so they merge by the button. Switching back "
            "gathers and commits."
        ),
        "claims": N_("Through the remote, no two clones start the same task."),
        "claim_minutes": N_("Without activity for this long, a started task is free again."),
    },
    "choice": {
        "local": N_("In this clone"),
        "remote": N_("Through the remote"),
        "auto": N_("As in handoff.md"),
        "en": N_("English"),
        "ru": N_("Русский"),
        "zh": N_("中文"),
        "briefing": N_("The whole briefing"),
        "opening": N_("The opening alone"),
        "direct": N_("Direct"),
        "pull-requests": N_("Pull requests"),
    },
    "cleanup": {
        "hand edits": N_("hand edit"),
        "duplicates": N_("duplicate"),
        "renames": N_("rename"),
        "folds": N_("fold"),
        "refills": N_("refill"),
    },
    "reader": {
        "private": N_("All, private too"),
        "group": N_("Work and group"),
        "work": N_("Work only"),
        "only-private": N_("Private only"),
    },
    "tasks": {
        "started": N_("Started"),
        "ready": N_("Ready"),
        "blocked": N_("Blocked"),
        "closed_elsewhere": N_("Closed elsewhere, not merged yet"),
    },
    "settings": {
        "agent": N_("Briefing and writing"),
        "team": N_("Working together"),
        "recall": N_("Remembering and fading"),
        "limits": N_("Limits of the hot files"),
    },
    "job": {"gather": N_("Gather"), "optimize": N_("Optimize"), "tidy": N_("Tidy")},
    "about": {
        "gather": N_(
            "Moves the changes that wait into the shared files, and commits once. What agents are told stays "
            "the same."
        ),
        "optimize": N_(
            "Folds, refills from the backlog, removes exact duplicates and follows renamed files. It loses "
            "nothing, and commits memory once."
        ),
        "tidy": N_(
            "Sinks the notes that have faded, in this clone alone. No file changes, and an exact query still "
            "finds them."
        ),
    },
    "silence": {
        "off": N_("Nothing: “Speak up” is off in the settings."),
        "no request": N_("Nothing: the prompt is too short, or has only everyday words."),
        "no match": N_("Nothing: no note, decision, commit or old chat clearly bears on it."),
    },
    "kind": {"file": N_("key file"), "log": N_("log entry")},
    "field": {"put": N_("place"), "questions": N_("after"), "description": N_("detail")},
    "factor": {"exact": N_("exact text"), "hop": N_("link")},
    "number": {"priority 0": N_("P0, the most urgent")},
}


def label(group: str, name: str, otherwise: str | None = None) -> str:
    if text := LABELS[group].get(name):
        return _(text)
    if group == "field" and name in ROWS:
        return vocabulary.word("fields", name, language()).lower()
    return term(name) if otherwise is None else otherwise
