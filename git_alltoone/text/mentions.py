"""The paths and symbols that a sentence names. Only the repository can tell which of them are its own."""

import re

# Chinese is written with no space around a name, so a name ends at a Han character unless it is quoted.
_LETTER = r"[^\W\u2e80-\u9fff]"
_URL = re.compile(r"\b[a-z][a-z0-9+]{1,15}://[!-~]+|\bgit@[!-~]+", re.ASCII)
_QUOTED = re.compile(r"`([^`\n]{1,300})`|\"([^\"\n]{1,300})\"|[“«「]([^”»」\n]{1,300})[”»」]")
_RUN = re.compile(rf"(?:{_LETTER}|[-./\\@+~$*]|(?<=/)[\[(][-.\w]+[])](?=[/.]))+")
_WIDE_RUN = re.compile(r"(?<![-\w./~$])[-\w.]++(?:/[-\w.]++)+")
_FILE_NAME = re.compile(r".+\.[A-Za-z]\w{0,11}|\.[A-Za-z][-\w]+|[A-Z][a-z]+file")
_WORD = re.compile(r"(?<![A-Za-z0-9_])[A-Za-z_][A-Za-z0-9_]{2,79}(?![A-Za-z0-9_])")
_CODE_SHAPE = re.compile(r"[A-Za-z0-9]_+[A-Za-z0-9]|^_+[A-Za-z]|[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}")

_REMOVE = (
    r"remov(?:e|ed|ing|al)|delet(?:e|ed|ing)|drop(?:ped|ping)?|renam(?:e|ed|ing)|replac(?:e|ed|es|ing)"
    r"|retir(?:e|ed|ing)|mov(?:e|ed|ing)|split|inlined?|merged?|fold(?:ed)?|deprecated?|instead|rid|former(?:ly)?"
    r"|(?:удал|убр|убир|переимен|замен|перен[ео]с|выпил|избав|отказ)\w*|вместо"
)
_BETWEEN = r"the|of|old|legacy|file|folder|module|function|class|method|от|стар\w+|файл\w*|модул\w+|функци\w+"
_NOT = r"not|never|don['’]t|не|нельзя"
_REMOVE_ZH = "删除|删掉|移除|去掉|重命名|改名|替换|取代|代替|弃用|废弃|移到|移动"
_BEFORE = rf"(?:\b({_NOT}) )?\b(?:{_REMOVE})(?: (?:{_BETWEEN}))* $|([不别勿]要?)?(?:{_REMOVE_ZH})[了旧的]* ?$"
_AFTER = (
    r" (?:is|was|are|were|has been|will be|goes|gets)(?: now| being)? "
    r"(?:gone|away|removed|deleted|dropped|renamed|replaced|retired|moved|deprecated)\b"
    rf"| (?:буд[еу]т |был\w? )?(?:удал|переименова|замен|перенес)[её]?н[аоы]?\b| ?[已将被经]*(?:{_REMOVE_ZH})"
)


def paths_in(text: str) -> list[str]:
    """With forward slashes, and without the line number or the full stop that may follow."""
    if not ("." in text or "/" in text or "\\" in text or "file" in text):
        return []
    text = _URL.sub(" ", text)
    quoted = ("".join(groups) for groups in _QUOTED.findall(text))
    wide = () if text.isascii() else _WIDE_RUN.findall(text)
    found = (as_path(run.rstrip(".")) for run in (*_RUN.findall(text), *wide, *quoted))
    return list(dict.fromkeys(filter(_is_path, found)))


def as_path(typed: str) -> str:
    """A pattern stands for the folder before its first wildcard."""
    path = (
        typed.strip().replace("\\", "/").removeprefix("**").rstrip("*").removeprefix("@").removeprefix("./")
    )
    return path[: path.rfind("/", 0, path.index("*")) + 1] if "*" in path else path


def symbols_in(text: str) -> list[str]:
    """A plain word counts only in a code span, before a bracket, or as a member of a symbol."""
    found = []
    for number, part in enumerate(_URL.sub(" ", text).split("`")):
        part = _RUN.sub(lambda run: " " if "/" in run[0] and "." in run[0].rstrip(".") else run[0], part)
        owner_end = -2
        for word in _WORD.finditer(part):
            is_member = part[owner_end : word.start()] in (".", "::", "#") and owner_end >= 0
            is_called = part.startswith("(", word.end()) and not part.startswith("(s)", word.end())
            if number % 2 or is_member or is_called or _CODE_SHAPE.search(word[0]):
                found.append(word[0])
                owner_end = word.end()
    return list(dict.fromkeys(found))


def members_in(text: str) -> list[tuple[str, str]]:
    """Each owner and its member, as in `Duration.convert` and `Store::open`. A file's name reads so too."""
    return re.findall(r"(?<![\w/])(?=([A-Za-z_]\w*)(?:\.|::|#)([A-Za-z_]\w*))", _URL.sub(" ", text), re.ASCII)


def tells_of_removal(text: str, name: str) -> bool:
    """Whether the text says that the name goes away. Its going then bears the text out."""
    text = re.sub(r"[`\"“”«»]|\(\)", "", text.replace("\\", "/"))
    for place in re.finditer(rf"{re.escape(name)}/?", text):
        lead = re.sub(r"[-\w./]*/$", "", text[max(0, place.start() - 200) : place.start()], flags=re.ASCII)
        before = re.search(_BEFORE, lead, re.IGNORECASE)
        if (before and not any(before.groups())) or re.match(_AFTER, text[place.end() :], re.IGNORECASE):
            return True
    return False


def is_match(name: str, path: str) -> bool:
    """Whether the name is that path, or how it ends."""
    return f"/{path.rstrip('/')}".endswith(f"/{name.rstrip('/')}")


def bare(text: str) -> str:
    """Letters and digits alone, which are the same however a memory file escapes or wraps the text."""
    return re.sub(r"&#\d+;|&mdash;|[\W_]", "", text)


def _is_path(run: str) -> bool:
    if not run.isprintable() or run.startswith(("/", "~", "$")) or ".." in run.split("/"):
        return False
    return "/" in run or bool(_FILE_NAME.fullmatch(run))
