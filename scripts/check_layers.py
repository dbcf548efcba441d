#!/usr/bin/env python3
"""Checks that folders depend one way only: the #include lines against the table in docs/architecture.md.

A row names in `uses` only rows above it, so there can be no cycle. A folder may include from those, and from
all that they may. A row covers the folders within it that have none of their own.

Usage, from the root of the sources: check_layers.py FILE...
"""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

PAGE = Path("docs/architecture.md")
HEADING = "| folder | job | uses |"
INCLUDE_PATH = (Path(), Path("service/include"))
# These may use anything, and nothing may use them.
OUTSIDE = ("tests", "bench", "examples", "scripts")

Table = dict[Path, set[Path]]


def row_of(path: Path, table: Table) -> Path | None:
    return next((folder for folder in (path, *path.parents) if folder in table), None)


def read_table() -> Table:
    """For each folder, the folders and single files that it may include."""
    lines = PAGE.read_text().splitlines()
    first = lines.index(HEADING) + 2
    table: Table = {}
    for number, line in enumerate(lines[first : lines.index("", first)], first + 1):
        cells = [[Path(name) for name in re.findall("`([^`]+)`", cell)] for cell in line.split("|")]
        if len(cells[1]) != 1 or not cells[1][0].is_dir() or cells[1][0] in table:
            sys.exit(f"{PAGE}:{number}: a row must name one folder, which exists and has no other row")
        allowed = {cells[1][0]}
        for used in cells[-2]:
            if used not in table and not (used.is_file() and row_of(used, table)):
                sys.exit(f"{PAGE}:{number}: {used} has no row above this one")
            allowed |= table.get(used, {used})
        table[cells[1][0]] = allowed
    return table


def included_by(file: Path) -> Iterator[tuple[int, Path]]:
    """The project's own files, with the numbers of the lines."""
    for number, line in enumerate(file.read_text().splitlines(), 1):
        if match := re.match(r'\s*#\s*include\s*["<]([^">]+)', line):
            places = (Path(os.path.normpath(base / match[1])) for base in (file.parent, *INCLUDE_PATH))
            if found := next((place for place in places if place.is_file()), None):
                yield number, found


def faults_in(file: Path, table: Table) -> Iterator[str]:
    own = row_of(file, table)
    if own is None:
        yield f"{file}: its folder has no row in {PAGE}"
        return
    for number, header in included_by(file):
        if not table[own] & {header, row_of(header, table)}:
            yield f"{file}:{number}: {own} may not use {header}; see {PAGE}"


def main() -> None:
    table = read_table()
    files = [file for file in map(Path, sys.argv[1:]) if file.parts[0] not in OUTSIDE]
    if faults := [fault for file in files for fault in faults_in(file, table)]:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
