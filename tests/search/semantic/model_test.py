"""Getting a model, and doing without one that is missing or broken."""

import json
import shutil
import socket
import sys
from pathlib import Path

import pytest

from tests.recall.asking import texts, write_jsonl

OFFLINE = {"HF_HUB_OFFLINE": "1"}


def prepared(clone):
    return Path(clone.json("model")["folder"])


def test_get_turns_it_on_for_the_machine_and_off_turns_it_off(project, toy):
    project.tool("remember", "The car broke")
    before = project.files()
    assert project.json("model") == {"state": "off", "name": "", "folder": ""}
    assert texts(project, "automobile") == []

    copy = shutil.copytree(toy, project.world.folder / "my model")
    project.world.plain().tool("model", "get", "../my model")
    shutil.rmtree(copy)
    assert f"is on: {copy}" in project.tool("model").stdout
    assert texts(project, "automobile") == ["The car broke"]
    assert project.files() == before

    folder = prepared(project)
    project.tool("model", "off")
    assert texts(project, "automobile") == []
    assert not folder.exists()
    assert "already" in project.tool("model", "off").stdout


def test_another_model_makes_its_own_vectors(app, tmp_path):
    from tests.search.semantic.toy import write_model

    app.tool("remember", "The car broke")
    app.tool("recall", "automobile")
    old = prepared(app)
    app.tool("model", "get", write_model(tmp_path / "other", seed=1))
    assert texts(app, "automobile") == ["The car broke"]
    assert not old.exists()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("tokenizer.json", None, "has no tokenizer.json"),
        ("model.safetensors", None, "no model.safetensors"),
        ("model.safetensors", b"version https://git-lfs.github.com/spec/v1\n", "header"),
        ("config.json", b"{", "config.json is not a JSON object"),
        ("config.json", b'{"model_type": "mpnet"}', "no onnx/model.onnx"),
        ("modules.json", b'[{"type": "models.Dense", "path": "2_Dense"}]', "step Dense"),
    ],
)
def test_a_folder_that_will_not_do_leaves_the_old_model(app, toy, tmp_path, name, content, cause):
    folder, before = shutil.copytree(toy, tmp_path / "bad"), app.json("model")
    (folder / name).unlink(missing_ok=True)
    if content:
        (folder / name).write_bytes(content)
    said = app.tool("model", "get", folder, code=1).stderr
    assert f"{folder} can't be used" in said and cause in said
    assert app.json("model") == before
    assert list(prepared(app).parent.iterdir()) == [prepared(app)]


def test_a_clone_cannot_stand_in_for_the_hub(project, toy):
    default = "ibm-granite/granite-embedding-311m-multilingual-r2"
    shutil.copytree(toy, project.path / default)
    assert "could not be downloaded" in project.tool("model", "get", code=1, env=OFFLINE).stderr
    assert f"give ./{default}" in project.tool("model", "get", default, code=1, env=OFFLINE).stderr
    assert "there is no folder" in project.tool("model", "get", "./absent", code=1, env=OFFLINE).stderr
    assert project.json("model")["state"] == "off"


def test_offline_it_says_so_and_takes_the_pinned_revision_from_the_cache(project, toy):
    from git_alltoone.recall.semantic_model import _DEFAULT_REVISION, DEFAULT

    cached = project.world.home / ".cache/huggingface/hub" / f"models--{DEFAULT.replace('/', '--')}"
    shutil.copytree(toy, cached / "snapshots" / ("0" * 40))
    (cached / "refs").mkdir()
    (cached / "refs/main").write_text("0" * 40)
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        down = {"HF_ENDPOINT": f"http://127.0.0.1:{unheard.getsockname()[1]}", "HF_HUB_ETAG_TIMEOUT": "1"}
        assert "offline" in project.tool("model", "get", code=1, env=down).stderr
    pinned = shutil.copytree(toy, cached / "snapshots" / _DEFAULT_REVISION)
    (pinned / "1_Pooling").mkdir()
    (pinned / "1_Pooling/config.json").write_text('{"pooling_mode": "cls"}')
    assert "offline from here (HF_HUB_OFFLINE is set)" in project.tool("model", "get", env=OFFLINE).stderr
    _, _, pools_first, *_ = json.loads((prepared(project) / "card.json").read_bytes())[0]
    assert pools_first


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, False),
        ({"pooling_mode": "mean"}, False),
        ({"pooling_mode": ["cls"]}, True),
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, True),
        ({"pooling_mode": "lasttoken"}, "pools by lasttoken"),
        ({"pooling_mode_max_tokens": True}, "pools by max_tokens"),
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": True}, "cls_token.mean_tokens"),
        ({"pooling_mode": "mean", "include_prompt": False}, "leaves its prompt out"),
    ],
)
def test_pooling_is_honoured_or_refused(settings, expected):
    from git_alltoone.search.semantic.pooling import pools_first

    if isinstance(expected, bool):
        assert pools_first(settings, has_prompts=True) == expected
    else:
        with pytest.raises(ValueError, match=expected):
            pools_first(settings, has_prompts=True)


def overwrite(name, change):
    return lambda folder: (folder / name).write_bytes(change((folder / name).read_bytes()))


@pytest.mark.parametrize(
    "damage",
    [
        shutil.rmtree,
        overwrite("graph.onnx", lambda data: b"junk"),
        overwrite("weights.bin", lambda data: data[:1000]),
        overwrite("weights.bin", lambda data: data[::-1]),
        overwrite("tokens.bin", lambda data: data[:1000]),
        overwrite("vocabulary.db", lambda data: b"junk" * 100),
        lambda folder: (folder.parents[3] / ".config/alltoone/model.json").write_text("[]"),
    ],
)
def test_a_broken_model_gives_word_search_and_one_line(app, damage):
    app.tool("remember", "The car broke")
    damage(prepared(app))
    done = app.tool("recall", "car", "--json")
    assert [hit["text"] for hit in json.loads(done.stdout)["results"]] == ["The car broke"]
    (line,) = done.stderr.splitlines()
    assert "by words alone" in line and "git alltoone model get" in line
    assert app.json("model", code=1)["state"] == "broken"


def test_without_the_extra_it_says_what_to_install(app, toy):
    app.tool("remember", "The car broke")
    code = "import sys; sys.modules['numpy'] = None; from git_alltoone.cli.main import main; exit(main())"
    done = app.run(sys.executable, "-c", code, "recall", "car")
    (line,) = done.stderr.splitlines()
    assert "The car broke" in done.stdout and "[semantic]" in line
    assert "[semantic]" in app.run(sys.executable, "-c", code, "model", "get", toy, code=1).stderr


def test_only_a_query_loads_it(app):
    def loads(*args):
        said = app.tool(*args, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
        return "git_alltoone.search.semantic" in said or "onnxruntime" in said

    write_jsonl(app, {"text": "The car broke"})
    assert loads("recall", "automobile")
    quick = ["resume", "remember red", "lesson red --cause a --fix b", "pack", "recall --kind fact", "stats"]
    assert not [call for call in quick if loads(*call.split())]


def test_a_vector_does_not_depend_on_its_batch(app):
    from git_alltoone.search.semantic.loaded import Loaded

    model = Loaded(prepared(app))
    together = model.vectors(["the car broke", "doctor " * 400, "", "salary \ud800"])
    likeness = model.likeness_to("automobile")
    assert likeness(together[:1]) == pytest.approx(likeness(model.vectors(["the car broke"])), abs=0.02)
    assert likeness(together)[0] > 5 > max(likeness(together)[1:])
