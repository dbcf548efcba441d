#!/usr/bin/env python3
"""The rate with a weight, a helicity and a colour for each event, beside the plain one, from host memory.

Without the package installed: PYTHONPATH=service/python FEYNJIT_PREFIX=build bench/per_event.py
"""

import argparse
import timeit

import feynjit
import numpy as np


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("process", nargs="?", default="g g > t t~ g g")
    parser.add_argument("--backend", default="cpu")
    parser.add_argument("--events", type=int, default=4096)
    options = parser.parse_args()
    process = feynjit.load(options.process, backend=options.backend)
    momenta, alpha_s = process.random_events(options.events)
    random = np.random.default_rng(1)
    channels = process.evaluate(momenta[:1], alpha_s[:1], outputs=["shares"])["shares"][0].nonzero()[0] + 1
    channel = random.choice(channels, options.events).astype(np.int32)
    first, second = random.random((2, options.events))

    def with_outputs() -> None:
        outputs = ["weighted", "helicity", "colour"]
        process.evaluate(
            momenta, alpha_s, outputs=outputs, channel=channel, random_helicity=first, random_colour=second
        )

    calls = (lambda: process(momenta, alpha_s), with_outputs)
    rounds = [[timeit.timeit(call, number=1) for call in calls] for _ in range(15)]
    plain, full = options.events / np.min(rounds, axis=0)
    print(f"plain {plain:.3g}/s, with weight, helicity and colour {full:.3g}/s, ratio {full / plain:.2f}")


if __name__ == "__main__":
    main()
