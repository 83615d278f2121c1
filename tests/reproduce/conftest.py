import pytest

from replicheck.reproduce.both_papers import reproduce


@pytest.fixture(scope="session")
def reproduction():
    return reproduce()
