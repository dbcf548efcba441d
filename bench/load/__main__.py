"""Puts a server under load, checks its answers against the library, and prints a report in JSON.

Without the package installed: PYTHONPATH=service/python FEYNJIT_PREFIX=build python3 bench/load MODE
"""

import argparse
import contextlib
import json
import subprocess
import sys
from collections.abc import Callable

import feynjit
import soak
import throughput
from wire import Connection, WrongAnswer, own_server


def positive(kind: Callable[[str], float]) -> Callable[[str], float]:
    def positive_number(word: str) -> float:
        if not (number := kind(word)) > 0:
            raise ValueError(word)
        return number

    return positive_number


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("bench/load", description=__doc__)
    modes = parser.add_subparsers(dest="mode", required=True)
    count, real = positive(int), positive(float)

    def add_mode(name: str, purpose: str | None, clients: int, seconds: float) -> argparse.ArgumentParser:
        mode = modes.add_parser(name, help=purpose, description=purpose)
        server = mode.add_mutually_exclusive_group()
        server.add_argument(
            "--backend", default="cpu", help="of a server that is started here (default: cpu)"
        )
        server.add_argument("--server", metavar="URL", help="one that runs on this machine already")
        mode.add_argument("--threads", type=count, default=1, help="of server and library (default: 1)")
        mode.add_argument("--clients", type=count, default=clients, help="default: %(default)s")
        mode.add_argument("--seconds", type=real, default=seconds, help="default: %(default)s")
        return mode

    mode = add_mode("soak", soak.__doc__, clients=64, seconds=600)
    mode.add_argument("process", nargs="*", help="of the model sm (default: four small ones)")
    mode.add_argument(
        "--rate", type=real, default=200, help="actions a second in all, at most (default: 200)"
    )
    mode.add_argument("--growth", type=real, default=8, help="MiB that the memory may gain (default: 8)")
    mode = add_mode("throughput", throughput.__doc__, clients=16, seconds=5)
    mode.add_argument("process", help="such as 'g g > t t~ g g g'")
    mode.add_argument("--events", type=count, default=256, help="in a request (default: 256)")
    mode.add_argument("--library-batch", type=count, help="events in a call (default: clients x events)")
    return parser.parse_args()


def main() -> None:
    options = parse_arguments()

    def hardware() -> list[str]:
        return ["--backend", options.backend, "--threads", str(options.threads)]

    try:
        with contextlib.nullcontext(options.server) if options.server else own_server(hardware()) as url:
            with contextlib.closing(Connection(url)) as connection:
                options.backend = connection.ask("GET", "/v1/health")["backend"]
            is_soak = options.mode == "soak"
            report = soak.run(url, options) if is_soak else throughput.run(url, options, hardware())
    except (OSError, WrongAnswer, feynjit.Error, subprocess.CalledProcessError) as error:
        sys.exit(f"bench/load: {error}")
    print(json.dumps(report, indent=2))
    sys.exit(1 if report["failures"] else 0)


if __name__ == "__main__":
    main()
