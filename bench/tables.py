#!/usr/bin/env python3
"""Makes the tables of docs/performance.md. Words after -- go to feynjit, as in `-- --backend cuda`."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

Row = Sequence[object]

PROCESSES = [
    *("g g > t t~" + " g" * gluons for gluons in range(6)),
    "e+ e- > mu+ mu-",
    "g u > t t~ u",
    "u u~ > t t~ g g",
    "u u > t t~ u u",
    *("u d~ > e+ ve" + " g" * gluons for gluons in range(2, 5)),
]
FOUR_TOPS = "g g > t t~ t t~ NP<=1 QED<=2 SMHLOOP=0"


class Program:
    """Runs the command on cards that it writes to a folder."""

    def __init__(self, options: argparse.Namespace, extra: list[str], folder: Path) -> None:
        self.options, self.extra, self.folder = options, extra, folder

    def run(self, verb: str, card: str, *words: str, cache: Path | None = None) -> tuple[str, int]:
        """Standard output, and the peak of memory in MiB."""
        file = self.folder / "proc_card.dat"
        file.write_text(card + "\n")
        environment = os.environ | ({"FEYNJIT_CACHE_DIR": str(cache)} if cache else {})
        command = [self.options.binary, verb, str(file), *words, *self.extra]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as child:
            output = child.stdout.read() if child.stdout else ""
            _, status, usage = os.wait4(child.pid, 0)
        if status != 0:
            sys.exit(f"failed: {' '.join(command)}")
        return output, usage.ru_maxrss // 1024

    def bench(self, card: str, *words: str, cache: Path | None = None) -> dict[str, Any]:
        timing = ("--json", "--threads", "1", "--seconds", str(self.options.seconds))
        output, memory = self.run("bench", card, *timing, *words, cache=cache)
        return {**json.loads(output), "memory": memory}


def cards(options: argparse.Namespace) -> dict[str, str]:
    found = {name: f"generate {name}" for name in options.process or PROCESSES}
    if options.smeft:
        found[FOUR_TOPS] = f"import model {options.smeft}\ngenerate {FOUR_TOPS}"
    return found


def processes(program: Program) -> Iterator[Row]:
    """Each process from an empty cache."""
    peak = program.options.peak
    yield "process", "diagrams", "events/s", "compile, s", "memory, MiB", "operations", "share of peak"
    for number, (name, card) in enumerate(cards(program.options).items()):
        report = program.bench(card, cache=program.folder / f"cache{number}")
        rate, operations = report["events_per_second"], report["operations"]
        share = f"{rate * operations / peak:.0%}" if peak else ""
        seconds = f"{report['compile_seconds']:.1f}"
        yield name, report["diagrams"], f"{rate:.3g}", seconds, report["memory"], operations, share


def tuning(program: Program) -> Iterator[Row]:
    """What a tuning of --seconds gains over the cost model. It is stored in a cache that is thrown away."""
    yield "process", "schedules tried", "winner over auto", "best single timing over auto"
    words = ("--json", "--threads", "1", "--seconds", str(program.options.seconds))
    for number, (name, card) in enumerate(cards(program.options).items()):
        output, _ = program.run("tune", card, *words, cache=program.folder / f"cache{number}")
        report = json.loads(output)["subprocesses"][0]
        best = max(trial["relative"] for trial in report["trials"])
        yield name, len(report["trials"]), f"{report['gain']:.2f}", f"{best:.2f}"


def schedules(program: Program) -> Iterator[Row]:
    """A GPU's rate against the group size, the fusion, the graphs and the colour sum."""
    card = f"generate {(program.options.process or [PROCESSES[3]])[0]}"
    split = ("--fusion", "split", "--graphs")
    columns = {
        "fused": ("--fusion", "fused"),
        "split, graphs": (*split, "on"),
        "split, no graphs": (*split, "off"),
        "fused, kernel sum": ("--colour-sum", "kernel"),
        "fused, blas sum": ("--colour-sum", "blas"),
    }
    yield "diagrams per group", *columns
    for size in ("1", "10", "100", "auto"):
        reports = (program.bench(card, "--diagrams-per-group", size, *words) for words in columns.values())
        yield size, *(f"{report['events_per_second']:.3g}" for report in reports)


def errors(program: Program) -> Iterator[Row]:
    """The relative error of the lower precisions, against double."""
    yield "process", "precision", "median", "99%", "99.99%", "largest"
    for name in program.options.process or PROCESSES[1:3]:

        def values(precision: str, name: str = name) -> Iterator[float]:
            words = ("--random", str(program.options.events), "--precision", precision)
            return map(float, program.run("eval", f"generate {name}", *words)[0].split())

        exact = list(values("double"))
        for precision in ("mixed", "float"):
            off = sorted(abs(a / b - 1) for a, b in zip(values(precision), exact, strict=True))
            yield name, precision, *(f"{off[round(q * (len(off) - 1))]:.0e}" for q in (0.5, 0.99, 0.9999, 1))


def main() -> None:
    tables = {table.__name__: table for table in (processes, tuning, schedules, errors)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=tables)
    parser.add_argument("--binary", default=str(Path(__file__).parent.parent / "build/bin/feynjit"))
    parser.add_argument("--process", action="append", help="in place of the usual ones; repeatable")
    parser.add_argument("--smeft", help="a SMEFT model with its restriction, for a row on four tops")
    parser.add_argument("--peak", type=float, help="multiply-adds a second, of one core or of the card")
    parser.add_argument("--seconds", type=float, default=1, help="for each rate, or each tuning")
    parser.add_argument("--events", type=int, default=1_000_000, help="for the errors")
    words = sys.argv[1:]
    cut = words.index("--") if "--" in words else len(words)
    options = parser.parse_args(words[:cut])
    with tempfile.TemporaryDirectory() as folder:
        for number, row in enumerate(tables[options.table](Program(options, words[cut + 1 :], Path(folder)))):
            print("| " + " | ".join(map(str, row)) + " |", flush=True)
            if number == 0:
                print("|" + "---|" * len(row))


if __name__ == "__main__":
    main()
