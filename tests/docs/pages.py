"""Finds the fenced blocks of a page, and the comments above them. docs/development.md lists those."""

import re
from dataclasses import dataclass
from pathlib import Path

SOURCES = Path(__file__).resolve().parents[2]
PAGES = [SOURCES / "README.md", *sorted((SOURCES / "docs").glob("*.md"))]

COMMENT = re.compile(r"<!-- (not run|needs|file|setup|output|output, other numbers)(?:: (.+))? -->")
# These enclose a table of scripts/write_tables.py.
MARK = re.compile(r"<!-- (generated: .+|end) -->")
FENCE = re.compile(r"(\s*)(`{3,}|~{3,})\s*(\S*)")


class PageError(Exception):
    pass


@dataclass
class Block:
    where: str
    language: str
    text: str
    comments: dict[str, str]


def read_blocks(page):
    blocks, comments = [], {}
    lines = enumerate(page.read_text().splitlines(), start=1)
    for number, line in lines:
        where = f"{page.name}:{number}"
        if fence := FENCE.match(line):
            indent, mark, language = fence.groups()
            blocks.append(Block(where, language, read_until(mark, indent, lines, where), comments))
            comments = {}
        elif "<!--" in re.sub("`[^`]*`", "", line) and not MARK.fullmatch(line):
            kind, value = read_comment(line.strip(), where)
            if kind in comments:
                raise PageError(f"{where}: a second comment '{kind}'")
            comments[kind] = value
        elif comments:
            raise PageError(f"{where}: a comment must stand directly above its block")
    return blocks


def read_until(mark, indent, lines, where):
    text = ""
    for _, line in lines:
        if line.strip() == mark:
            return text
        text += line.removeprefix(indent) + "\n"
    raise PageError(f"{where}: the block does not end")


def read_comment(line, where):
    comment = COMMENT.fullmatch(line)
    if not comment or not (comment[2] or comment[1].startswith("output")):
        raise PageError(f"{where}: an unknown or incomplete comment: {line}")
    return comment[1], comment[2] or ""
