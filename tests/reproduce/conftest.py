import pytest

from replicheck.reproduce.papers import reproduce


@pytest.fixture(scope="session")
def reproduction():
    return reproduce()
