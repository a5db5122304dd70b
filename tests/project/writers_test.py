import os
from concurrent.futures import ThreadPoolExecutor, wait

from git_alltoone.disk import transaction
from git_alltoone.disk.folder import Folder
from git_alltoone.project.finding import find_project
from git_alltoone.tasks.commands import add_task
from tests.githooks.native_test import committed


def test_sixteen_writers_lose_nothing_while_commits_go_on(project):
    def write(number):
        project.tool("todo", "add", f"Task {number}.")
        project.tool("decide", f"Choice {number}.", "--why", "simple")
        if number % 4 == 0:
            project.tool("pack")
        assert project.json("resume")["health"]["ok"]

    with ThreadPoolExecutor(16) as pool:
        writers = [pool.submit(write, number) for number in range(16)]
        while not all(writer.done() for writer in writers):
            project.write("app.py", project.read("app.py") + "pass\n")
            project.git("commit", "--all", "--message", "Work", code=None)
    for writer in writers:
        writer.result()
    project.tool("pack")
    overview = project.json("resume")
    assert sorted(project.tasks()) == sorted(f"Task {number}." for number in range(16))
    assert (len(overview["decisions"]), overview["health"]["ok"]) == (16, True)
    commits = project.git("rev-list", "HEAD", "--", "handoff.md").stdout.split()
    assert len(commits) > 1 and all(committed(project, commit) for commit in commits)
    project.tool("check", "--range", f"{commits[-1]}..HEAD")


def test_a_reader_that_gives_up_on_the_lock_never_sees_half_a_write(project, monkeypatch):
    readers = []

    def stall_after_the_first(draft, path):
        os.replace(draft, path)
        if not readers:
            readers.append(pool.submit(project.tasks))
            wait(readers, timeout=3.5)  # Longer than a reader waits for the lock.

    monkeypatch.setattr(transaction, "put_in_place", stall_after_the_first)
    with ThreadPoolExecutor(1) as pool:
        add_task(find_project(str(project.path)), "Ship")
    assert readers[0].result() == ["Ship"]


def test_a_write_waits_for_a_reader_that_holds_the_file_as_on_windows(tmp_path, monkeypatch):
    replace, refusals = os.replace, [PermissionError(), PermissionError()]

    def replace_when_free(draft, path):
        if refusals:
            raise refusals.pop()
        replace(draft, path)

    monkeypatch.setattr(os, "replace", replace_when_free)
    Folder(str(tmp_path)).write("handoff.md", b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"new"] and not refusals
