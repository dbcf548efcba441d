import feynjit
import pytest


@pytest.fixture(scope="session")
def top_pair():
    return feynjit.load("g g > t t~")


@pytest.fixture(scope="session")
def events(top_pair):
    # More than the first piece of a call.
    return top_pair.random_events(700)
