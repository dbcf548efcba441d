"""What the pages refer to exists, and what `--help` offers is on a page."""

import re
import subprocess

import pytest
from pages import PAGES, SOURCES

FLAG = re.compile(r"(?<![\w-])--[a-z][a-z-]*(?![\w-])")
VARIABLE = re.compile(r"FEYNJIT_[A-Z_]+")
SOURCE_PATH = re.compile(
    r"(?<![\w./-])(?:\.ci|bench|docs|examples|ir|jit|kernels|scripts|service|tests)/[\w./-]*"
)


def prose(page):
    return re.sub(r"^```.*?^```$", "", page.read_text(), flags=re.DOTALL | re.MULTILINE)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    for link in re.findall(r"\]\(([^)\s]+)\)", prose(page)):
        path, _, anchor = link.partition("#")
        yield link, (page.parent / path).resolve() if path else page, anchor


def on_pages(pattern):
    return {word: page.name for page in PAGES for word in pattern.findall(page.read_text())}


@pytest.fixture(scope="module")
def help_text(installed):
    def help_of(*verb):
        return subprocess.check_output([installed / "bin" / "feynjit", *verb, "--help"], text=True)

    overview = help_of()
    verbs = re.findall(
        r"^  (\w+)", overview.partition("Verbs:\n")[2].partition("\n\n")[0], flags=re.MULTILINE
    )
    assert "eval" in verbs
    return overview + "".join(map(help_of, verbs))


def test_links_lead_somewhere():
    broken = [
        f"{page.name}: {link}"
        for page in [*PAGES, SOURCES / "CHANGELOG.md"]
        for link, target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert not broken


def test_the_readme_lists_every_page():
    readme, *others = PAGES
    assert not set(others) - {target for _, target, _ in links(readme)}


def test_paths_exist():
    # A word in capitals stands for any name.
    missing = [
        f"{page}: {path}"
        for path, page in on_pages(SOURCE_PATH).items()
        if not any(SOURCES.glob(re.sub(r"\b[A-Z]+(?=/|$)", "*", path.rstrip("./"))))
    ]
    assert not missing


def test_every_flag_and_variable_is_on_a_page(help_text):
    for pattern in (FLAG, VARIABLE):
        assert not set(pattern.findall(help_text)) - set(on_pages(pattern))


def test_every_flag_on_a_page_exists(help_text):
    """A flag of another program is told by that program's name before it, within the same backquotes."""
    others = re.compile(r"(?!feynjit )[a-z][\w./-]+ ")
    verbs = tuple(f"{verb} " for verb in re.findall(r"^Usage: feynjit (\w+)", help_text, flags=re.MULTILINE))
    benchmarks = "".join(script.read_text() for script in (SOURCES / "bench").rglob("*.py"))
    known = set(FLAG.findall(help_text + benchmarks))
    unknown = [
        f"{page.name}: {code}"
        for page in PAGES
        for code in re.findall(r"`([^`]+)`", prose(page))
        if (code.startswith(verbs) or not others.match(code)) and not known.issuperset(FLAG.findall(code))
    ]
    assert not unknown


def test_every_variable_on_a_page_exists():
    folders = [SOURCES / name for name in ("CMakeLists.txt", "ir", "jit", "scripts", "service", "tests")]
    found = subprocess.check_output(["grep", "-rohIE", VARIABLE.pattern, *folders], text=True)
    assert not set(on_pages(VARIABLE)) - set(found.split())
