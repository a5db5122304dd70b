import shutil

import pytest

from tests.world import World


@pytest.fixture(scope="session")
def toy(tmp_path_factory):
    from tests.search.semantic.toy import write_model

    return write_model(tmp_path_factory.mktemp("published") / "toy")


@pytest.fixture(scope="session")
def home_with_model(tmp_path_factory, toy):
    world = World(tmp_path_factory.mktemp("machine"))
    world.plain().tool("model", "get", toy)
    return world.home


@pytest.fixture
def app(project, home_with_model):
    """A project on a machine where search by meaning is on."""
    for name in (".config", ".cache"):
        shutil.copytree(home_with_model / name, project.world.home / name, dirs_exist_ok=True)
    return project
