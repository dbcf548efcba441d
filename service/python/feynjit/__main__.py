"""The feynjit command."""

import os
import sys

from ._library import PREFIX


def main() -> None:
    # The verb generate runs in this Python.
    os.environ.setdefault("FEYNJIT_PYTHON", sys.executable)
    os.execv(PREFIX / "bin" / "feynjit", ["feynjit", *sys.argv[1:]])


if __name__ == "__main__":
    main()
