import feynjit
import pytest
from serving import Server


@pytest.fixture(scope="session")
def top_pair():
    return feynjit.load("g g > t t~")


@pytest.fixture(scope="session")
def events(top_pair):
    # More than the first piece of a call.
    return top_pair.random_events(700)


@pytest.fixture(scope="session")
def server():
    with Server() as running:
        yield running
