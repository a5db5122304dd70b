import os
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta
from math import prod

import pytest

from git_alltoone.formats import notes
from git_alltoone.model.notes import Note
from git_alltoone.search import index, lookup
from git_alltoone.search.dates import Period, find_period
from git_alltoone.search.documents import Document, Source, notes_source
from git_alltoone.search.engine import Engine
from git_alltoone.search.links import WAITS_FOR, Link, with_links

TODAY = date.today().isoformat()
LONG_AGO = (date.today() - timedelta(400)).isoformat()


class NoteFile:
    def __init__(self, folder):
        self.folder = folder
        self.file = folder / "2026-01.md"

    def add(self, *added):
        text = self.file.read_text("utf-8") if self.file.exists() else ""
        added = [Note(note, at=TODAY) if isinstance(note, str) else note for note in added]
        self.file.write_text(notes.append(text, added, "2026-01"), "utf-8")

    def engine(self, **options):
        sources = [notes_source(str(self.file), self.file.name, "2026-01")]
        return Engine(
            str(self.folder / "index.db"), str(self.folder / "marks.db"), lambda: sources, **options
        )

    def hits(self, query, reader="private", **options):
        with self.engine(reader=reader) as engine:
            return engine.search(query, **{"freshen": False, **options})

    def texts(self, query, **options):
        return [hit.document.text for hit in self.hits(query, **options)]


@pytest.fixture
def note_file(tmp_path):
    return NoteFile(tmp_path)


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("deploying migration", "We deployed the migrations"),
        ("buy", "Bought a domain"),
        ("postgres", "PostgreSQL holds the orders"),
        ("config", "parseConfig is slow"),
        ("ошибками елки", "Ошибка в ёлке"),
        ("数据库", "我们把数据库迁移到了新机房"),
        ("猫", "她的猫叫咪咪"),
        ("redis", "缓存用Redis实现"),
        ("ＡＰＩ", "The API is frozen"),
        ("the who", "The Who"),
        ("서버", "서버를 재시작한다"),
        ("서버가", "서버에서는 느리다"),
        ("재시작", "서버를 재시작한다"),
        ("회의", "회의를 옮겼다"),
        ("고양이", "고양이가 잔다"),
        ("책", "책에서 읽었다"),
        ("키를", "키가 없다"),
        ("api", "API를 고쳤다"),
        ("databse", "The database is reset"),
        ("dtaabase", "The database is reset"),
        ("fatabase", "The database is reset"),
        ("migraton", "We deployed the migrations"),
        ("dependancies", "Pin each dependency"),
        ("servr", "The server is slow"),
        ("redsi", "Redis holds the cache"),
        ("databse migraton", "A database migration"),
        ("мигарция", "Миграции идут ночью"),
    ],
)
def test_finds_other_forms_of_a_word(note_file, query, text):
    note_file.add(text, "Something else", "Другое дело", "别的事情")
    assert note_file.texts(query)[0] == text


@pytest.mark.parametrize(
    "query",
    [
        "zebra",
        "what is the zebra",
        "confirm",
        "database",
        "缓存",
        "",
        "?!",
        "zebra today",
        "horse",
        "zebra confug",
        "데이터를",
        "Redis를",
    ],
)
def test_no_match_returns_nothing(note_file, query):
    note_file.add("What is the config data", "保存文件", "house", "업데이트를 API를")
    assert note_file.texts(query) == []


@pytest.mark.parametrize(
    "query", ['"cache', "cache*", "NOT cache", "terms:cache", "NEAR(cache", "cache'; --\0"]
)
def test_a_query_is_never_syntax(note_file, query):
    note_file.add("cache", "other")
    assert note_file.texts(query) == ["cache"]


def test_relevance_comes_before_kind_mood_and_age(note_file):
    note_file.add(
        Note("cache eviction policy", at=LONG_AGO), Note("cache size", "preference", at=TODAY, mood=2)
    )
    assert note_file.texts("cache eviction")[0] == "cache eviction policy"


@pytest.mark.parametrize("better", [{"kind": "convention"}, {"mood": -2}, {"at": TODAY}])
def test_kind_mood_and_age_order_equal_matches(note_file, better):
    note_file.add(Note("cache one", at=LONG_AGO), Note("cache two", at=LONG_AGO)._replace(**better))
    first, second = note_file.hits("cache")
    assert first.document.text == "cache two"
    assert second.score < first.score == prod(first.factors.values()) < 1.2 * second.score


def test_filters(note_file):
    note_file.add(Note("cache a", "event"), Note("cache b", mood=-1), Note("cache c", scope="group"))
    assert note_file.texts("cache", kinds=["event"]) == ["cache a"]
    assert note_file.texts("cache", moods=[-2, -1]) == ["cache b"]
    assert sorted(note_file.texts("cache", reader="work")) == ["cache a", "cache b"]


def test_an_answer_is_found_by_its_question_and_its_speaker(note_file):
    turns = ["Ann: Which editor do you use?", "Bob: Helix.", "Ann: Nice.", "Bob: Bye.", "Ann: Bye."]
    note_file.add(*(Note(text, at=TODAY, thread="chat") for text in turns))
    assert note_file.texts("Which editor does Bob use?")[0] == "Bob: Helix."


def test_a_date_in_the_query_picks_the_notes_of_that_time(note_file):
    note_file.add(
        Note("release a", at="2025-03-04"), Note("release b", at="2025-06-01"), Note("lunch", at=TODAY)
    )
    assert note_file.texts("release in March 2025") == ["release a", "release b"]
    assert note_file.texts("what did we do today") == ["lunch"]


@pytest.mark.parametrize(
    ("query", "period"),
    [
        ("on 3rd of may, 2023", Period(2023, 5, 3)),
        ("may 3", Period(0, 5, 3)),
        ("8 марта 2024", Period(2024, 3, 8)),
        ("2024年3月8日", Period(2024, 3, 8)),
        ("2024-03", Period(2024, 3)),
        ("вчера", Period(2025, 12, 31)),
        ("it may fail", None),
    ],
)
def test_periods(query, period):
    assert find_period(query, date(2026, 1, 1))[0] == period


def test_top_hits_come_with_their_neighbours_of_the_same_day(note_file):
    note_file.add(
        Note("eve", at="2026-01-04"), *(Note(text, at="2026-01-05") for text in ("outage", "fix", "tea"))
    )
    assert [note.text for note in note_file.hits("outage")[0].context] == ["fix"]
    assert [note.text for note in note_file.hits("fix")[0].context] == ["outage", "tea"]


def test_phrasings_are_fused(note_file):
    note_file.add("login fails", "вход сломан", "login вход", "tea")
    hits = note_file.hits("login", other_phrasings=["вход", "zebra", " login "])
    assert [hit.document.text for hit in hits] == ["login вход", "login fails", "вход сломан"]
    assert (hits[0].factors["phrasings"], hits[0].matched) == (pytest.approx(1.5), ("login", "вход"))


@pytest.mark.parametrize(
    ("found", "other", "link"),
    [
        ("Billing is in src/pay.py.", "Never import pay.py twice", "same file"),
        ("Billing is in src\\pay.py", "不要改src/pay.py文件", "same file"),
        ("Billing broke in 3fa9c21", "Reverted 3fa9c21d04be", "same commit"),
        ("Billing is in a/index.ts", "Search is in b/index.ts", None),
        ("Billing runs on Node.js", "Node.js is old", None),
        ("Billing runs on zephyr", "Zephyr reboots on Sundays", None),
        ("Billing made 1000000", "A limit of 1000000", None),
    ],
)
def test_a_hop_follows_a_link_only_when_asked(note_file, found, other, link):
    note_file.add(found, other, "Tea is on the shelf")
    assert note_file.texts("billing") == [found]
    first, *hopped = note_file.hits("billing", hops=1)
    expected = [(other, first.document.id, link)] if link else []
    assert [(hit.document.text, hit.via, hit.link) for hit in hopped] == expected


def test_a_file_that_many_notes_name_links_none(note_file):
    note_file.add("Billing is in main.py", *(f"Part {n} is in main.py" for n in range(9)))
    assert len(note_file.hits("billing", hops=1)) == 1


def test_a_link_that_a_source_gives_is_followed_both_ways(tmp_path):
    documents = [
        with_links(Document("1", "Ship refunds", "task"), [Link(WAITS_FOR, "2")]),
        Document("2", "Which bank?", "question"),
    ]
    (tmp_path / "tasks").write_text("any")
    sources = [Source(str(tmp_path / "tasks"), "tasks", lambda _: documents)]
    with Engine(str(tmp_path / "index.db"), str(tmp_path / "marks.db"), lambda: sources) as engine:
        assert [hit.link for hit in engine.search("refunds", hops=1)] == ["", "waits for"]
        assert [hit.link for hit in engine.search("bank", hops=1)] == ["", "holds up"]


def test_a_sunk_note_needs_an_exact_query_and_rises_once_recalled(note_file):
    faded = "staging certificate expired"
    note_file.add(Note(faded, at=LONG_AGO), Note("old habit", "convention", at=LONG_AGO), "new")
    with note_file.engine() as engine:
        assert [note.text for note in engine.tidy().sunk] == [faded]
    os.remove(note_file.folder / "index.db")
    assert note_file.texts("staging database") == []
    assert note_file.hits("staging certificate", freshen=True)[0].is_sunk
    with note_file.engine() as engine:
        assert [note.text for note in engine.tidy().raised] == [faded]
    assert note_file.texts("staging database") == [faded]


def test_being_recalled_freshens_a_note(note_file):
    note_file.add(Note("cache one", at=LONG_AGO), Note("cache two", at=LONG_AGO))
    note_file.hits("two", freshen=True)
    assert note_file.texts("cache") == ["cache two", "cache one"]


def test_a_private_note_changes_nothing_for_a_group_reader(note_file):
    def seen():
        return [
            (h.document, h.factors["match"], h.context) for h in note_file.hits("cache disk", "group", hops=1)
        ]

    note_file.add("cache zephyr", "disk")
    before = seen()
    note_file.add(Note("cache zephyr diagnosis", scope="private", at=TODAY))
    assert "cache zephyr diagnosis" in note_file.texts("cache")
    assert seen() == before


def test_only_what_changed_is_indexed_again(note_file, monkeypatch):
    note_file.add("alpha", "beta", "gamma")
    note_file.hits("alpha")
    indexed = []
    monkeypatch.setattr(index, "terms", lambda text: indexed.append(text) or text.split())
    note_file.add("delta")
    assert note_file.texts("delta") == ["delta"]
    before = note_file.file.stat()
    note_file.file.write_text(note_file.file.read_text().replace("beta", "zeta"))
    os.utime(note_file.file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert note_file.texts("beta zeta") == ["zeta"]
    assert indexed == ["delta", "zeta"]
    note_file.file.unlink()
    assert note_file.texts("alpha") == []


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"not a database" * 99,
        lambda data: data[:5000],
        lambda data: data[:4096] + b"\xff" * (len(data) - 4096),
        lambda data: data[:63] + b"\x7f" + data[64:],  # Another version.
    ],
)
def test_a_damaged_index_is_rebuilt(note_file, damage):
    note_file.add("alpha")
    note_file.hits("alpha", freshen=True)
    for file in (note_file.folder / "index.db", note_file.folder / "marks.db"):
        file.write_bytes(damage(file.read_bytes()))
    assert note_file.texts("alpha") == ["alpha"]


def test_an_unreadable_file_is_named(note_file):
    note_file.file.write_bytes("- alpha\n".encode("utf-16"))
    with note_file.engine() as engine:
        assert engine.search("alpha") == []
        assert engine.problems == ["2026-01.md: line 1 is not UTF-8 text"]


def test_parallel_first_searches_all_succeed(note_file):
    note_file.add(*(f"note {n}" for n in range(300)))
    with ThreadPoolExecutor(6) as pool:
        found = list(pool.map(lambda n: note_file.texts(str(n), freshen=True), range(12)))
    assert found == [[f"note {n}"] for n in range(12)]


def test_a_large_build_reports_progress_and_common_words_still_find_the_best(note_file, monkeypatch):
    monkeypatch.setattr(index, "_BATCH", 100)
    monkeypatch.setattr(lookup, "_MOST_RANKED", 50)
    note_file.add("red green", *(f"{('red', 'green')[n % 2]} item {n}" for n in range(400)))
    reports = []
    with note_file.engine(progress=lambda done, total: reports.append(done / total)) as engine:
        assert engine.search("red green")[0].document.text == "red green"
    assert len(reports) > 3
    assert reports == sorted(reports)
