#!/usr/bin/env python3
"""The rates with a parameter for each event and with a gradient, as shares of the plain one.

Without the package installed: PYTHONPATH=service/python FEYNJIT_PREFIX=build bench/gradients.py
"""

import timeit

import feynjit
import numpy as np

CASES = [
    ("e+ e- > mu+ mu-", "aEWM1", 400_000),
    ("g g > t t~ h", "ymt", 50_000),
    ("u u~ > e+ e- g g", "Gf", 100_000),
    ("g g > t t~ g g", "MT", 2_000),
]


def print_row(line: str, name: str, count: int) -> None:
    process = feynjit.load(line, wrt=name)
    events = process.random_events(count)
    own = {name: np.full(count, process.parameter(name))}
    calls = (
        lambda: process(*events),
        lambda: process(*events, parameters=own),
        lambda: process.evaluate(*events, outputs=["d_momenta"]),
        lambda: process.evaluate(*events, outputs=["d_parameters"]),
    )
    plain, *others = np.min([[timeit.timeit(call, number=1) for call in calls] for _ in range(9)], axis=0)
    print(f"| {line} | {name} |", " | ".join(f"{plain / seconds:.2f}" for seconds in others), "|")


if __name__ == "__main__":
    print("| process | input | given for each event | `d_momenta` | `d_parameters` |\n|---|---|---|---|---|")
    for case in CASES:
        print_row(*case)
