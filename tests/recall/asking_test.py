"""The ways to ask: several phrasings, a kind alone, and links."""

from tests.recall.asking import found, texts, write_jsonl


def test_other_phrasings(project):
    write_jsonl(project, {"text": "Сервер падает ночью"}, {"text": "备份在周日"}, {"text": "Tea"})
    assert texts(project, "outage") == []
    assert sorted(texts(project, "outage", "--or", "сервер", "--or", "备份")) == [
        "Сервер падает ночью",
        "备份在周日",
    ]
    assert "either" in project.tool("recall", "--stdin", "--or", "tea", code=2).stderr


def test_a_kind_alone_is_listed_newest_first(project):
    days = {"second": "2025-02-01", "third": "2025-03-01", "first": "2025-01-01"}
    events = ({"text": text, "kind": "event", "at": day} for text, day in days.items())
    write_jsonl(project, *events, {"text": "a fact"}, {"text": "mine", "kind": "event", "scope": "private"})
    for what in ("Use Redis", "Use Stripe"):
        project.tool("decide", what, "--why", "known")

    def listed(*options):
        return [hit["text"] for hit in project.json("recall", "--kind", *options)["results"]]

    assert listed("event") == ["mine", "third", "second", "first"]
    assert listed("event", "--scope", "work", "--limit", "2") == ["third", "second"]
    assert listed("decision") == ["Use Stripe — known", "Use Redis — known"]
    assert "give QUERY" in project.tool("recall", code=2).stderr


def test_hops_follow_what_memory_and_git_record(project):
    def hopped(query):
        return {hit["text"]: hit["link"] for hit in found(project, query, "--hops", "1") if hit["via"]}

    project.tool("decide", "Use MySQL", "--why", "habit")
    project.tool("file", "add", "app.py", "--role", "entry point")
    project.tool("pack")
    project.tool("decide", "Keep orders in Postgres", "--why", "JSON", "--supersedes", "MySQL", "--yes")
    project.tool("pack")
    project.tool("remember", "Refunds need two_factor approval")
    project.tool("todo", "add", "Ask the bank")
    project.tool("pack")
    project.tool("remember", "Greetings come from app.py")
    assert hopped("postgres") == {"Use MySQL — habit": "supersedes"}
    assert hopped("refunds") == {"Ask the bank": "same commit"}
    assert hopped("bank") == {"Refunds need two_factor approval": "same commit"}
    assert hopped("greetings") == {"app.py — entry point": "same file"}
