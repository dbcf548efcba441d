import pytest
from pages import PAGES


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page, follow, report_skipped):
    status, log = follow(page)
    report_skipped(line for line in log.splitlines() if line.startswith("SKIPPED: "))
    if status != 0:
        pytest.fail(log, pytrace=False)


def block(language, text, comment=None):
    return (f"<!-- {comment} -->\n" if comment else "") + f"```{language}\n{text}\n```\n"


def printing(printed, shown, comment="output"):
    return block("sh", f"printf -- '{printed}'") + block("text", shown, comment)


SOUND = {
    "rounded": printing("a  0.123456 7", "a 0.1235 7"),
    "left out": printing(r"a\nb\nc\n", "...\nb\n..."),
    "other numbers": printing("took 3 s", "took 4.5 s", "output, other numbers"),
    "exported": block("sh", "export x=1") + block("python", "import os\nos.environ['x']"),
    "not run": block("sh", "false", "not run: a reason"),
}
SPOILED = {
    "command": (block("sh", "feynjit info no_such_card.dat\ntrue"), "page.md:1: exit status 2"),
    "pipe": (block("sh", "false | cat"), "exit status 1"),
    "indented": ("- item\n\n  ```sh\n  false\n  ```\n", "page.md:3: exit status 1"),
    "python": (block("python", "import feynjit\nfeynjit.no_such_function()"), "AttributeError"),
    "compiler": (block("c", "int main(void) { return undeclared; }"), "undeclared"),
    "program": (block("c", "int main(void) { return 3; }"), "exit status 3"),
    "digit": (printing("0.123456", "0.1234"), "but this was printed"),
    "sign": (printing("-0.5", "0.5"), "but this was printed"),
    "count": (printing("16.4", "16"), "but this was printed"),
    "further line": (printing(r"a\nb\n", "a"), "but this was printed"),
    "missing line": (printing(r"a\nb\n", "...\nc\n..."), "but this was printed"),
    "word": (printing("failed 3", "passed 4", "output, other numbers"), "but this was printed"),
    "output of nothing": (block("sh", "true", "not run: a reason") + block("", "a", "output"), "did not run"),
    "bare text": (block("text", "generate g g > t t~"), "no comment says what it is"),
    "unused file": (block("text", "generate g g > t t~", "file: card.dat"), "no later block uses card.dat"),
    "no reason": (block("sh", "false", "not run"), "incomplete comment"),
    # These only print the words, so that nothing is reached even if the guard lets them by.
    "fixed port": (block("sh", "echo --server http://127.0.0.1:8642"), "fixed address"),
    "fixed socket": (block("python", "print('unix:/tmp/feynjit.socket')"), "fixed address"),
    "socket above": (block("sh", "echo --server unix:../feynjit.socket"), "fixed address"),
    "default port": (block("sh", "echo feynjit serve"), "fixed address"),
}


def test_a_sound_page_passes(follow, tmp_path):
    (tmp_path / "page.md").write_text("\n".join(SOUND.values()))
    status, log = follow(tmp_path / "page.md")
    assert status == 0, log
    assert log.startswith("SKIPPED: page.md:") and log.endswith(": a reason\n")


@pytest.mark.parametrize("fault", SPOILED)
def test_a_spoiled_page_fails(fault, follow, tmp_path):
    text, message = SPOILED[fault]
    (tmp_path / "page.md").write_text(text)
    status, log = follow(tmp_path / "page.md")
    assert status == 1 and message in log, log
