import pytest

from tests.upgrade.releases import FIRST, SECOND, TODAY, Install


@pytest.fixture(scope="session")
def first(tmp_path_factory):
    return Install(tmp_path_factory.mktemp("first")).put(FIRST)


@pytest.fixture(scope="session")
def second(tmp_path_factory):
    return Install(tmp_path_factory.mktemp("second")).put(SECOND)


@pytest.fixture(scope="session")
def today(tmp_path_factory):
    return Install(tmp_path_factory.mktemp("today")).put(TODAY)
