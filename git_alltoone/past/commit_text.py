"""What a commit says, without its trailers and its secrets, and which commits say nothing. Pure."""

import re
from collections.abc import Iterable

from git_alltoone.git.commit_texts import RawCommit
from git_alltoone.model import names
from git_alltoone.model.notes import COMMIT
from git_alltoone.past.passage import Passage, compounds, telling_terms, visible
from git_alltoone.text.secrets import mask

LONGEST = 6000  # Characters of a message.
MOST_FILES = 30  # A commit of more is about none of them.
_MOST_SYMBOLS = 40

# Not compiled here, since most prompts find no new commit.
_BOT = r"(?i)\[bot]|(?:^|[-_ <])bot[ @]|dependabot|renovate|greenkeeper|semantic-release|weblate"
_CODING_AGENT = r"(?i)copilot|claude|codex|cursor|devin|jules|gemini|openhands"
_MERGE = r"(?i)(?:(?:auto[- ])?merged?|rollup merge)\b"
_OF_A_BOT = r"(?i)[/ '](?:dependabot|renovate|pre-commit-ci)[-/]"
_NO_PROSE = (
    r"(?im)^(?:[\w-]+-by|change-id|cc|git-svn-id|reviewed-on|[\w-]+-source-id|alltoone-[\w-]+): .*\n?"
    r"|^#? ?conflicts:\n(?:[# ].*\n?)*|^\(cherry picked from .*\n?|^see merge request .*\n?"
    r"|^.{0,3}generated with \[.*\n?|^-{3,}$"
)
_COMMENT = r"(?s)<!--.*?(?:-->|\Z)"  # Left from a pull request's template.
_MERGED_SUBJECTS = r"(?m)^\* .*:(?: \(\d+ commits\))?\n(?:  .*\n?)+|^# (?:By|Via) .*\n?"
_REVERTS = (
    r"(?i)\b(?:revert(?:s|ed|ing)?|backs? out|undo(?:es)?|откат\w*|отмен\w+|回滚|撤销)"
    r"(?:[\s:：]+(?:of|the|commit|коммит\w*)|提交)*[\s:：]*(?=[a-f]*\d)([0-9a-f]{7,64})(?![0-9a-z])"
)
_REVERTED_SUBJECT = r'(?i)revert:? "(.+)"(?: \(#\d+\))?'
_DEFINED = (
    r"(?m)^(?:[-+]|@@ [^@\n]* @@ )[ \t]*+(?:"
    r"(?:\w++(?:\(\w+\))? ){0,4}?"
    r"(?:def|class|fn|func|fun|function|struct|enum|trait|interface|type|module|impl)"
    r" (?:\([^)\n]{0,80}\) )?(\w++)"
    r"|(?:export |pub )?(?:#define |const |static )?([A-Z][A-Z0-9]*+_[A-Z0-9_]++)(?= ?[=:]| \S)"
    r"|(?:export const|public|private|protected) [^(=\n]{0,80}?(\w++)(?:\(| = ))"
    r"|^(?:[-+]|@@ [^@\n]* @@ )(?:[A-Za-z_]\w*+[ *]++){0,4}([A-Za-z_]\w*+)\("
)


def passage_of(commit: RawCommit) -> Passage | None:
    """None for noise: our own commits, a bot's, and a merge that says only what was merged."""
    subject, _, body = visible(commit.message[: 4 * LONGEST]).strip().partition("\n")
    body = re.sub(_NO_PROSE, "", re.sub(_COMMENT, "", body)) if body else ""
    if names.is_our_subject(subject):
        return None
    if len(commit.parents) > 1 and re.match(_MERGE, subject):
        # A merge queue's bot carries a person's description too.
        text = (
            "" if re.search(_OF_A_BOT, subject) else re.sub(_MERGED_SUBJECTS, "", body.strip() + "\n").strip()
        )
    elif re.search(_BOT, commit.author) and not re.search(_CODING_AGENT, commit.author):
        text = ""
    else:
        text = f"{subject}\n{body.strip()}".strip()
    if not text:
        return None
    # Like a chat, it can't be reworded, so a password that is merely told counts too.
    text = mask(text, is_chat=bool(re.search("(?i)passw|парол|密码", text)))[:LONGEST]
    return Passage(commit.id, COMMIT, text, commit.time, commit.day, refers_to=_reverted(text))


def subject_of(passage: Passage) -> str:
    return passage.text.partition("\n")[0]


def code_terms(paths: Iterable[str], patch: str) -> list[str]:
    """Of the files' names, and of the symbols that the patch defines, removes or changes the inside of."""
    own = [path for path in paths if not names.memory_name(path)]
    if len(own) > MOST_FILES:
        return []
    symbols = list(dict.fromkeys("".join(groups) for groups in re.findall(_DEFINED, patch)))[:_MOST_SYMBOLS]
    text = mask(" ".join([*(path.rpartition(".")[0] or path for path in own), *symbols]))
    return list(dict.fromkeys([*telling_terms(text), *compounds(mask(" ".join(own)))]))


def _reverted(text: str) -> str:
    """The start of its id, or else its subject in quotes."""
    if found := re.search(_REVERTS, text):
        return found[1].lower()
    found = re.fullmatch(_REVERTED_SUBJECT, text.partition("\n")[0])
    return f'"{found[1]}"' if found else ""
