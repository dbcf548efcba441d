import os

import feynjit
import pytest
import toy


@pytest.fixture(scope="session", autouse=True)
def toy_set(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pdf")
    toy.write_set(folder)
    os.environ["LHAPDF_DATA_PATH"] = str(folder)


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def generate():
    def call(card, nevents=4000, output=None, **settings):
        settings = {"pdlabel": toy.NAME, "use_syst": False, **settings}
        return feynjit.generate(card, settings=settings, nevents=nevents, output=output, threads=1)

    return call
