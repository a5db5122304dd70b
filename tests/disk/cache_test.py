from pathlib import Path

import pytest

from git_alltoone.disk import cache
from git_alltoone.disk.folder import Folder


def test_a_value_is_made_once_for_each_key_and_release(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    folder, counter = Folder(str(tmp_path)), iter(range(9))

    def ask(key: str) -> object:
        return cache.cached(folder, "a/b.json", key, lambda: [next(counter)])

    assert [ask("one"), ask("one"), ask("two")] == [[0], [0], [1]]
    monkeypatch.setattr(cache, "__version__", "another")
    assert ask("two") == [2]


@pytest.mark.parametrize(("old", "new"), [(b"[1234", b"[1235"), (b"]]", b""), (b'["', b"\xff")])
def test_a_damaged_cache_is_no_cache(tmp_path: Path, old: bytes, new: bytes) -> None:
    folder = Folder(str(tmp_path))
    cache.write_cache(folder, "c", [1234])
    assert cache.read_cache(folder, "c") == [1234]
    (tmp_path / "c").write_bytes((tmp_path / "c").read_bytes().replace(old, new))
    assert cache.read_cache(folder, "c") is None


def test_a_cache_that_cannot_be_stored_still_answers(tmp_path: Path) -> None:
    (tmp_path / "c").mkdir()
    (tmp_path / "file").touch()
    for name in ("c", "file/c"):
        assert cache.cached(Folder(str(tmp_path)), name, None, lambda: 7) == 7
