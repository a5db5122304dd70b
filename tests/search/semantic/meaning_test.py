"""Recall with a model."""

import sqlite3
from contextlib import closing

import pytest

from git_alltoone.project.finding import find_project
from git_alltoone.recall import queries, semantic_model
from git_alltoone.recall.library import Library
from tests.mcp_server.server_test import serve
from tests.recall.asking import MONTH, found, texts, write_jsonl
from tests.web.serving import Served


def remember(clone, *notes):
    write_jsonl(clone, *({"text": note} if isinstance(note, str) else note for note in notes))


def count(clone, table):
    with closing(sqlite3.connect(clone.path / ".git/alltoone/index.db")) as db:
        return db.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


def ask(clone, query, **options):
    """Inside this process, as a server does."""
    with Library(find_project(str(clone.path))) as library:
        return [hit.document.text for hit in queries.recall(library, query, **options)], library.problems


@pytest.fixture
def embedded(app, monkeypatch):
    """The texts that the model is given inside this process."""
    model, seen = semantic_model.load(semantic_model.choice()), []
    vectors = model.vectors
    monkeypatch.setattr(model, "vectors", lambda texts: seen.extend(texts) or vectors(texts))
    return seen


def test_other_words_and_languages_find_it_and_another_subject_finds_nothing(app):
    remember(app, "Машина сломалась", "车坏", "Deploys stop on Fridays", "The doctor")
    assert sorted(texts(app, "automobile failed")) == ["Машина сломалась", "车坏"]
    assert texts(app, "врач") == ["The doctor"]
    assert texts(app, "volcano") == []


def test_exact_text_and_names_win(app):
    long = "Connection refused: Redis, again today, after the warehouse ships orders to the river"
    remember(app, "Connection refused: Postgres", long, "e4021")
    first, second = found(app, "connection refused: redis")[:2]
    assert (first["text"], first["why"]["exact"], second["text"]) == (long, 2, "Connection refused: Postgres")
    assert texts(app, "e4012") == []


def test_why_shows_the_share_of_each(app):
    remember(app, "The car broke")
    assert "words 0%, meaning 100%" in app.tool("recall", "automobile", "--why").stdout
    some, more = (found(app, query)[0]["shares"] for query in ("automobile broke", "broke car"))
    assert 0 < some["words"] < more["words"] < 1
    assert sum(some.values()) == pytest.approx(1)


def test_scopes_kinds_and_sinking_hold(app):
    old = {"text": "wages again", "at": "2020-01-01T00:00:00Z"}
    scoped = [{"text": f"salary {scope}", "scope": scope} for scope in ("work", "group", "private")]
    remember(app, *scoped, {"text": "The doctor", "kind": "event"}, old)
    app.tool("tidy")
    for reader, seen in (("work", 1), ("group", 2), ("private", 3)):
        hits = set(texts(app, "wages", "--scope", reader)) - {old["text"]}
        assert hits == {note["text"] for note in scoped[:seen]}
    assert old["text"] not in texts(app, "salary")
    assert texts(app, "physician", "--kind", "event") == ["The doctor"]
    assert texts(app, "physician", "--kind", "fact") == []


def test_a_speakers_name_is_not_what_a_question_means(app):
    said = ["Doctor!", "The car broke down by the river", *(f"number {n}" for n in range(5))]
    remember(app, *({"text": f"Doctor: {text}", "thread": f"t{n}"} for n, text in enumerate(said)))
    assert texts(app, "Doctor's automobile")[0] == f"Doctor: {said[1]}"


def test_vectors_are_made_only_for_what_changed_and_go_with_their_text(app, embedded):
    remember(app, "The car broke", "The doctor")
    ask(app, "automobile")
    embedded.clear()
    app.edit(MONTH, "The car broke", "The salary")
    app.tool("remember", "The red one")
    assert ask(app, "automobile") == ([], [])
    assert ask(app, "wages")[0] == ["The salary"]
    assert sorted(embedded) == ["The red one", "The salary"]
    before = count(app, "vectors")
    app.tool("forget", "salary", "--yes")
    assert count(app, "vectors") == before - 1


def test_a_damaged_vector_is_made_again(app):
    remember(app, "The car broke")
    ask(app, "automobile")
    with closing(sqlite3.connect(app.path / ".git/alltoone/index.db")) as db, db:
        db.execute("UPDATE vectors SET vector = x'00'")
    assert ask(app, "automobile") == (["The car broke"], [])


def test_an_interrupted_build_goes_on_where_it_stopped(app, embedded):
    remember(app, "The car broke", *(f"note number {n}" for n in range(100)))

    def interrupt(done, total):
        if done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        ask(app, "automobile", progress=interrupt)
    left, told = count(app, "docs") - count(app, "vectors"), []
    assert 0 < left < 100
    assert ask(app, "automobile", progress=lambda *it: told.append(it))[0][0] == "The car broke"
    assert (told[0], told[-1]) == ((0, left), (left, left))
    assert len(embedded) == count(app, "docs")


def test_a_server_answers_by_words_until_it_has_all_the_vectors(app, monkeypatch):
    monkeypatch.setattr(queries, "_PATIENCE", 0)
    remember(app, "The car broke", *(f"note number {n}" for n in range(40)))
    hits, (problem,) = ask(app, "car")
    assert hits == ["The car broke"] and "have no vector yet" in problem
    hits, problems = ask(app, "automobile")
    assert (hits[0], problems) == ("The car broke", [])


def test_the_server_and_the_page_keep_it_loaded(app):
    remember(app, "The car broke")
    card = app.world.home / app.json("model")["folder"] / "card.json"
    page = Served(app, "--no-browser")

    async def talk(chat):
        for _ in range(2):
            assert "The car broke" in await chat("recall", query="automobile")
            assert "by meaning 100%" in page.get("/recall", q="automobile").text
            card.write_text("")  # A second load would fail.
        app.tool("model", "off")
        assert "The car broke" not in await chat("recall", query="automobile")

    try:
        serve(app, talk)
    finally:
        page.stop()
