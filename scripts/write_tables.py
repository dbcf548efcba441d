#!/usr/bin/env python3
"""Rewrites the manual's generated tables from the program's --help and from kernels/runtime/arrays.h.

A table stands between the lines `<!-- generated: WHAT -->` and `<!-- end -->`, where WHAT is
`common options`, `options of VERB`, `inputs` or `outputs`.

Usage: write_tables.py [PROGRAM], by default build/bin/feynjit
"""

import re
import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

SOURCES = Path(__file__).resolve().parents[1]
MARKED = re.compile(r"^(<!-- generated: ([^\n]+) -->\n).*?^(?=<!-- end -->$)", re.DOTALL | re.MULTILINE)
# CLI11 begins an option's help in this column, on the next line if the name is too long.
HELP_COLUMN = 30
ARRAY = re.compile(r'(?:ONE|ROWS)\((\w+), (\w+),[^"()]*"(.*?)"((?:, \w+)*)\)')
TYPES = {"double": "float64", "int": "int32", "EventStatus": "uint8"}

Option = tuple[str, str]


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def line(cells: Sequence[str]) -> str:
        return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |\n"

    return line(headings) + "|---" * len(headings) + "|\n" + "".join(map(line, rows))


def options_by_section(program: Path, verb: str) -> dict[str, list[Option]]:
    text = subprocess.check_output([program, verb, "--help"], text=True)
    sections: dict[str, list[Option]] = {}
    for heading, body in re.findall(r"^(\w+):\n((?:  .*\n)+)", text, flags=re.MULTILINE):
        for entry in re.findall(r"^  -.*(?:\n   .*)*", body, flags=re.MULTILINE):
            first, _, rest = entry.partition("\n")
            name, meaning = (first, rest) if rest else (first[:HELP_COLUMN], first[HELP_COLUMN:])
            if "--help" not in name:
                sections.setdefault(heading, []).append((name.strip(), " ".join(meaning.split())))
    return sections


def common_options(program: Path) -> list[Option]:
    """`eval` has them all."""
    sections = options_by_section(program, "eval")
    logging = [option for option in sections.pop("Options") if option[0] in ("-v,--verbose", "-q,--quiet")]
    return [option for section in sections.values() for option in section] + logging


def own_options(program: Path, verb: str) -> list[Option]:
    common = common_options(program)
    sections = options_by_section(program, verb).values()
    return [option for section in sections for option in section if option not in common]


def options_table(options: list[Option]) -> str:
    def row(name: str, meaning: str) -> Option:
        bare = name.removesuffix(" REQUIRED")
        return f"`{bare}`", meaning if bare == name else f"required: {meaning}"

    return table(("option", "meaning"), (row(*option) for option in options))


def arrays_table(kind: str) -> str:
    header = (SOURCES / "kernels/runtime/arrays.h").read_text()
    joined = re.sub(r" *\\\n *", " ", header).replace('" "', "")
    macro = next(line for line in joined.splitlines() if line.startswith(f"#define FJ_{kind.upper()}("))
    rows = [
        (f"`{name}`", TYPES[entry] + "".join(f"[{extent}]" for extent in extents.split(", ")[1:]), meaning)
        for name, entry, meaning, extents in ARRAY.findall(macro)
    ]
    return table((kind.removesuffix("s"), "type", "meaning"), rows)


def generate(what: str, program: Path) -> str:
    if what in ("inputs", "outputs"):
        return arrays_table(what)
    if what == "common options":
        return options_table(common_options(program))
    if what.startswith("options of "):
        return options_table(own_options(program, what.removeprefix("options of ")))
    raise ValueError(f"there is no generated table '{what}'")


def with_fresh_tables(page: str, program: Path) -> str:
    # Markdown needs an empty line between a table and a comment.
    return MARKED.sub(lambda marked: f"{marked[1]}\n{generate(marked[2], program)}\n", page)


def main() -> None:
    program = Path(sys.argv[1]).resolve() if sys.argv[1:] else SOURCES / "build/bin/feynjit"
    for page in sorted((SOURCES / "docs").glob("*.md")):
        old = page.read_text()
        if (new := with_fresh_tables(old, program)) != old:
            page.write_text(new)
            print(f"rewrote {page.relative_to(SOURCES)}")


if __name__ == "__main__":
    main()
