#!/usr/bin/env python3
"""Errors and rates of a rescue, on g g > t t~ + gluons with soft and collinear gluons. It needs NumPy.

Words after -- go to feynjit, as in `-- --backend cuda`.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
ENERGY, TOP_MASS, ALPHA_S = 1500.0, 173.0, 0.118
SOFTEST, NARROWEST = 1e-6, 1e-5


def unit(vectors: Array) -> Array:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)  # type: ignore[no-any-return]


def massless(energy: Array, direction: Array) -> Array:
    return np.hstack([energy, energy * direction])


def top_pair(random: np.random.Generator, total: Array) -> list[Array]:
    """Two tops that share each momentum."""
    energy, motion = total[:, :1], total[:, 1:]
    mass = np.sqrt(energy**2 - (motion**2).sum(axis=1, keepdims=True))
    at_rest = np.sqrt(mass**2 / 4 - TOP_MASS**2) * unit(random.normal(size=motion.shape))
    along = (at_rest * motion).sum(axis=1, keepdims=True) / mass
    first = np.hstack([energy / 2 + along, at_rest + motion * (0.5 + along / (energy + mass))])
    return [first, total - first]


def make_events(random: np.random.Generator, count: int, gluons: int) -> Array:
    """A gluon is soft in a quarter of the events, and in a quarter near a beam or another gluon."""

    def sometimes(least: float) -> Array:
        return np.where(random.random((count, 1)) < 0.25, least ** random.random((count, 1)), 1.0)

    directions = [np.tile([0.0, 0.0, sign], (count, 1)) for sign in (1, -1)]
    momenta = [massless(np.full((count, 1), ENERGY / 2), beam) for beam in directions]
    most_energy = (ENERGY - 2 * TOP_MASS) / 2 / gluons
    for _ in range(gluons):
        partner = np.stack(directions)[random.integers(len(directions), size=count), np.arange(count)]
        angle = sometimes(NARROWEST)
        directions.append(unit((angle < 1) * partner + angle * unit(random.normal(size=(count, 3)))))
        energy = np.asarray(most_energy * np.sqrt(random.random((count, 1))) * sometimes(SOFTEST), np.float64)
        momenta.append(massless(energy, directions[-1]))
    tops = top_pair(random, momenta[0] + momenta[1] - np.sum(momenta[2:], axis=0))
    return np.hstack([*momenta[:2], *tops, *momenta[2:], np.full((count, 1), ALPHA_S)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", default=str(Path(__file__).parent.parent / "build/bin/feynjit"))
    parser.add_argument("--events", type=int, default=1_000_000)
    parser.add_argument("--gluons", type=int, default=2)
    cut = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    options = parser.parse_args(sys.argv[1:cut])
    with tempfile.TemporaryDirectory() as folder:
        card, table = Path(folder, "proc_card.dat"), Path(folder, "events.txt")
        card.write_text("generate g g > t t~" + " g" * options.gluons + "\n")
        events = make_events(np.random.default_rng(1), options.events, options.gluons)
        names = [f"{name}{leg + 1}" for leg in range(4 + options.gluons) for name in ("E", "px", "py", "pz")]
        np.savetxt(table, events, fmt="%.17g", header=" ".join([*names, "alpha_s"]), comments="")

        def run(verb: str, *words: str) -> str:
            command = [options.binary, verb, str(card), *words, *sys.argv[cut + 1 :]]
            return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout

        def evaluate(*words: str) -> Array:
            return np.loadtxt(run("eval", "--events", str(table), *words).splitlines(), ndmin=2)

        exact = evaluate("--precision", "quad")[:, 0]
        print("| precision | rescue | redone | largest error | largest error over its estimate | events/s |")
        print("|---" * 6 + "|")
        first_errors: dict[str, Array] = {}
        for precision, rescue in (("double", "off"), ("float", "off"), ("float", "1e-3"), ("float", "1e-5")):
            words = ("--precision", precision, "--rescue", rescue)
            values, estimates, _ = evaluate(*words, "--columns", "value,error,status").T
            first_errors.setdefault(precision, estimates)
            redone = "" if rescue == "off" else f"{np.mean(first_errors[precision] > float(rescue)):.1%}"
            errors = np.nan_to_num(np.abs(values / exact - 1), nan=np.inf, posinf=np.inf)
            excess = np.max(np.minimum(errors, 1) / estimates)
            rate = json.loads(run("bench", *words, "--threads", "1", "--json"))["events_per_second"]
            print(f"| {precision} | {rescue} | {redone} | {errors.max():.0e} | {excess:.1f} | {rate:.3g} |")


if __name__ == "__main__":
    main()
