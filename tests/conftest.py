import gc
import os
import shutil

import pytest

from tests.world import Clone, World

gc.set_threshold(100_000)  # The collector would take a tenth of the time that this process works.


@pytest.fixture
def world(tmp_path, monkeypatch):
    """Code that runs inside the test's own process gets the HOME and path of the program that it starts."""
    made = World(tmp_path)
    for name in [name for name in os.environ if name.startswith(("GIT_", "ALLTOONE_", "XDG_"))]:
        monkeypatch.delenv(name)
    for name, value in made.env.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr("sys.argv", [str(made.program)])
    return made


@pytest.fixture(scope="session")
def initialised(tmp_path_factory):
    return World(tmp_path_factory.mktemp("template")).project().path


@pytest.fixture
def project(world, initialised):
    """A repository just after `init`. Copying one is quicker than making it."""
    return Clone(world, shutil.copytree(initialised, world.folder / "app"))


@pytest.fixture
def pair(world, project):
    """Two clones of one origin, both with hooks and the driver."""
    world.publish(project)
    return project, world.clone("other")


@pytest.fixture(scope="session")
def initialised_for_pull_requests(tmp_path_factory):
    return World(tmp_path_factory.mktemp("template")).project("app", "--pull-requests").path


@pytest.fixture
def team(world, initialised_for_pull_requests):
    """A repository just after `init --pull-requests`."""
    return Clone(world, shutil.copytree(initialised_for_pull_requests, world.folder / "app"))


@pytest.fixture(params=["project", "team"])
def either(request):
    """A repository just after `init`, under each workflow in turn."""
    return request.getfixturevalue(request.param)
