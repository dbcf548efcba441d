import shutil

import pytest
from browsing import Page, chromium
from serving import SOURCES, Server


@pytest.fixture(scope="session")
def markup():
    """New names for the particles of the model `scalars`."""
    return {
        "phi": "<img/src=x/onerror=document.title=1>",
        "chi": "</text></svg><script>document.title=1</script>",
        "eta": "<b>&amp;]]>'",
    }


@pytest.fixture(scope="session")
def server(tmp_path_factory, markup):
    models = tmp_path_factory.mktemp("models")
    particles = shutil.copytree(SOURCES / "tests/data/models/scalars", models / "markup") / "particles.py"
    text = particles.read_text()
    for plain, name in markup.items():
        text = text.replace(f'"{plain}', f'"{name}')
    particles.write_text(text)
    with Server("--model-path", models) as running:
        yield running


@pytest.fixture(scope="session")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def page(browser, server):
    opened = Page(browser)
    opened.look()
    browser.get(server.url)
    opened.wait(lambda: opened.texts("#model option"))
    yield opened
    # A refused request is logged too. Anything else is a script's error, or a breach of the page's policy.
    assert [entry for entry in browser.get_log("browser") if entry["source"] != "network"] == []
