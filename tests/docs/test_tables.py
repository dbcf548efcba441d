"""The generated tables are those that scripts/write_tables.py would write now, and none is missing."""

import re
import runpy
import subprocess

import pytest
from pages import PAGES, SOURCES

script = runpy.run_path(str(SOURCES / "scripts" / "write_tables.py"))
MANUAL = "".join(page.read_text() for page in PAGES)


@pytest.fixture(scope="module")
def program(installed):
    return installed / "bin" / "feynjit"


def test_no_table_is_stale(program):
    stale = [p.name for p in PAGES if script["with_fresh_tables"](p.read_text(), program) != p.read_text()]
    assert not stale, "run scripts/write_tables.py"


def test_a_stale_table_is_rewritten_and_nothing_else(program):
    page = "before\n<!-- generated: options of cache -->\n| `--gone` | old |\n<!-- end -->\nafter\n"
    fresh = script["with_fresh_tables"](page, program)
    assert "--gone" not in fresh and "| `--clear` | remove the kernels and plans |\n" in fresh
    assert fresh.startswith("before\n<!-- generated") and fresh.endswith("<!-- end -->\nafter\n")


def test_every_verb_has_its_table(program):
    overview = subprocess.check_output([program, "--help"], text=True)
    verbs = re.findall(r"^  (\w+)", overview.partition("Verbs:\n")[2].partition("\n\n")[0], flags=re.M)
    assert set(re.findall(r"<!-- generated: options of (\w+) -->", MANUAL)) == set(verbs)


def test_the_table_of_outputs_has_every_array_of_the_header():
    header = (SOURCES / "kernels" / "runtime" / "arrays.h").read_text()
    names = re.findall(r"^  (?:ONE|ROWS)\((\w+)", header, flags=re.M)
    tables = script["arrays_table"]("inputs") + script["arrays_table"]("outputs")
    assert "values" in names and re.findall(r"^\| `(\w+)`", tables, flags=re.M) == names
