"""Commits by meaning."""


def test_a_commit_is_found_in_other_words(app):
    app.git("commit", "--allow-empty", "--message", "automobile\n\nfailed")
    app.git("commit", "--allow-empty", "--message", "salary\n\nwages")
    (hit,) = app.json("recall", "машина сломалась", "--kind", "commit")["results"]
    assert (hit["text"], hit["shares"]["meaning"]) == ("automobile\nfailed", 1)
