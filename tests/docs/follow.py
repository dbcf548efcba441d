"""Follows a page as its reader would: runs its blocks in order, in the current folder, up to the first fault.

Its Python blocks share one namespace, and what a shell block exports holds for all later blocks.
"""

import contextlib
import importlib.util
import io
import os
import re
import subprocess
import sys
import tempfile
import traceback
from pathlib import Path

from pages import PageError, read_blocks
from shown import shows

COMPILERS = {
    "c": ("main.c", "cc -std=c99 -Wall -Wextra -pedantic -Werror"),
    "cpp": ("main.cpp", "c++ -std=c++17 -Wall -Wextra -Werror"),
    "fortran": ("main.f90", "gfortran -std=f2008 -Wall -Werror $(feynjit-config --fortran-source)"),
}

# Somebody else's server may listen at any fixed address. So a server takes a free port or a socket in the
# current folder, and a client gets the URL that it printed or the name of that socket.
FIXED_ADDRESS = re.compile(
    r"""(?<!unix):// | \blocalhost\b | \b\d+\.\d+\.\d+\.\d+\b | \[::1?\] | --host\b | --port[ =](?!0\b)
      | (?:unix:|--socket[ =])(?!["']?\w[\w.]*(?:[\s"')]|$))
      | \bfeynjit\ serve\b(?!.*(?:--port[ =]0\b|--socket\b))""",
    re.VERBOSE,
)


def run_shell(text):
    # Files rather than pipes, which a server in the background would keep open.
    with tempfile.TemporaryFile("w+") as output, tempfile.NamedTemporaryFile("w+") as exported:
        script = f"set -euo pipefail; trap 'env -0 >{exported.name}' EXIT\n{text}"
        status = subprocess.run(["bash", "-c", script], stdout=output).returncode
        os.environ.update(entry.split("=", 1) for entry in exported.read().split("\0") if entry)
        output.seek(0)
        printed = output.read()
    if status != 0:
        raise PageError(f"exit status {status}, after printing:\n{printed[-2000:]}")
    return printed


def run_python(text, namespace):
    with contextlib.redirect_stdout(io.StringIO()) as output:
        try:
            exec(text, namespace)
        except (Exception, SystemExit):
            raise PageError(traceback.format_exc()) from None
    return output.getvalue()


def run_program(text, language):
    source, compiler = COMPILERS[language]
    Path(source).write_text(text)
    return run_shell(f"{compiler} {source} $(feynjit-config --cflags --libs) -o main\n./main")


def reason_to_skip(block):
    module = block.comments.get("needs")
    if module and importlib.util.find_spec(module) is None:
        return f"needs the Python module {module}"
    return block.comments.get("not run")


class Reader:
    def __init__(self):
        self.namespace = {"__name__": "__main__"}
        self.printed = None
        self.unused_files = {}

    def take(self, block):
        comments = block.comments
        if reason := reason_to_skip(block):
            print(f"SKIPPED: {block.where}: {reason}")
            self.printed = None
            return
        if "setup" in comments:
            self.run(comments["setup"], "sh")
        if "file" in comments:
            self.refuse_addresses(block.text)
            Path(comments["file"]).parent.mkdir(parents=True, exist_ok=True)
            Path(comments["file"]).write_text(block.text)
            self.unused_files[comments["file"]] = block.where
        elif "output" in comments or "output, other numbers" in comments:
            self.compare(block.text, any_numbers="output" not in comments)
        else:
            self.run(block.text, block.language)

    def run(self, text, language):
        self.refuse_addresses(text)
        # A file counts as used where its name stands, or that of its folder.
        for name in [name for name in self.unused_files if Path(name).parts[0] in text]:
            del self.unused_files[name]
        if language == "sh":
            self.printed = run_shell(text)
        elif language == "python":
            self.printed = run_python(text, self.namespace)
        elif language in COMPILERS:
            self.printed = run_program(text, language)
        else:
            raise PageError(f"a block of '{language}' cannot run, and no comment says what it is")

    def compare(self, shown, any_numbers):
        if self.printed is None:
            raise PageError("output is shown, and the block before it did not run")
        if not shows(shown, self.printed, any_numbers):
            raise PageError(f"the page shows:\n{shown}\nbut this was printed:\n{self.printed[:6000]}")

    @staticmethod
    def refuse_addresses(text):
        if found := FIXED_ADDRESS.search(text):
            raise PageError(f"'{found[0]}' means a fixed address; use --port 0, or a socket in this folder")


def follow(page):
    reader = Reader()
    for block in read_blocks(page):
        try:
            reader.take(block)
        except PageError as error:
            raise PageError(f"{block.where}: {error}") from None
    for name, where in reader.unused_files.items():
        raise PageError(f"{where}: no later block uses {name}")


if __name__ == "__main__":
    try:
        follow(Path(sys.argv[1]))
    except PageError as error:
        sys.exit(str(error))
