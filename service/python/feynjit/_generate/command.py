"""The verb `generate`. The program has checked the command line, and hands it over as JSON."""

import json
import shutil
import signal
import sys
import warnings
from pathlib import Path
from typing import Any

from .._library import Error, InputError
from .api import generate
from .result import with_error

_OTHER_FAILURE, _FAULT_IN_INPUT = 1, 2


class _Stopped(BaseException):
    pass


def _stop(number: int, _: Any) -> None:
    # A second signal must not cut the tidying short.
    signal.signal(number, signal.SIG_IGN)
    raise _Stopped(number)


class _Console:
    """On a terminal, one line that is rewritten. Elsewhere, a line for each change if it is verbose."""

    def __init__(self, verbosity: str) -> None:
        self._verbosity, self._last = verbosity, ""
        self._is_live = verbosity != "quiet" and sys.stderr.isatty()

    def progress(self, text: str) -> None:
        if self._is_live:
            print(
                f"\r\033[K{text[: shutil.get_terminal_size().columns - 1]}",
                end="",
                file=sys.stderr,
                flush=True,
            )
        elif self._verbosity == "verbose" and text not in ("", self._last):
            print(text, file=sys.stderr)
        self._last = text

    def say(self, text: object) -> None:
        self.progress("")
        print(text, file=sys.stderr)

    def warn(self, message: object, *_: Any, **__: Any) -> None:
        if self._verbosity != "quiet":
            self.say(f"warning: {message}")


def _settings(given: list[tuple[str, float | None]]) -> dict[str, float | str]:
    """A name that is set again moves to the end, since a pattern or a shortcut may lie between."""
    settings: dict[str, float | str] = {}
    for name, value in given:
        settings.pop(name, None)
        # The number that stands for Auto is not finite, and so is null in JSON.
        settings[name] = "Auto" if value is None else value
    return settings


def main(request: str) -> int:
    arguments = json.loads(request)
    arguments["settings"] = _settings(arguments["settings"])
    console = _Console(arguments.pop("verbosity"))
    warnings.showwarning = console.warn
    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM, signal.SIGXCPU):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _stop)
    if arguments.pop("is_file"):
        arguments["card"] = Path(arguments["card"])
    try:
        sample = generate(**arguments, keep_events=False, progress=console.progress)
    except _Stopped as stopped:
        console.progress("")
        signal.signal(stopped.args[0], signal.SIG_DFL)
        signal.raise_signal(stopped.args[0])
        return _OTHER_FAILURE
    except Error as error:
        console.say(error)
        return _FAULT_IN_INPUT if isinstance(error, InputError) else _OTHER_FAILURE
    except OSError as error:
        console.say(f"{error.filename}: {error.strerror}" if error.filename else error.strerror)
        is_input = isinstance(error, FileNotFoundError | IsADirectoryError | PermissionError)
        return _FAULT_IN_INPUT if is_input else _OTHER_FAILURE
    console.progress("")
    lines = [f"cross section  {with_error(sample.cross_section, sample.error)}"]
    if output := arguments.get("output"):
        lines.append(f"events         {sample.count} in {output}, of which {sample.repeated} are repeated")
    print("\n".join(lines), file=sys.stderr if output == "/dev/stdout" else sys.stdout)
    return 0
