#!/usr/bin/env python3
"""Errors and rates of a rescue, on g g > t t~ + gluons with soft and collinear gluons.

Without the package installed: PYTHONPATH=service/python FEYNJIT_PREFIX=build bench/rescue.py
"""

import argparse
import timeit

import feynjit
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
ENERGY, TOP_MASS, ALPHA_S = 1500.0, 173.0, 0.118
SOFTEST, NARROWEST = 1e-6, 1e-5
TIMED_ON_A_CPU = 16384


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
    return np.stack([*momenta[:2], *tops, *momenta[2:]], axis=1)


def rate(process: feynjit.Process, momenta: Array) -> float:
    return len(momenta) / min(timeit.repeat(lambda: process(momenta, ALPHA_S), number=1, repeat=5))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--backend", default="cpu")
    parser.add_argument("--events", type=int, default=1_000_000)
    parser.add_argument("--gluons", type=int, default=2)
    options = parser.parse_args()
    line = "g g > t t~" + " g" * options.gluons
    momenta = make_events(np.random.default_rng(1), options.events, options.gluons)
    quad = feynjit.load(line, backend=options.backend, precision="quad")
    exact = quad(momenta, ALPHA_S)
    timed = momenta[:TIMED_ON_A_CPU] if options.backend == "cpu" else momenta
    flat, _ = quad.random_events(len(timed))

    print("| precision | rescue | redone | largest error | over its estimate | events/s | RAMBO events/s |")
    print("|---" * 7 + "|")
    first_estimates: dict[str, Array] = {}
    for precision, rescue in (("double", "off"), ("float", "off"), ("float", "1e-3"), ("float", "1e-5")):
        process = feynjit.load(line, backend=options.backend, precision=precision, rescue=rescue)
        results = process.evaluate(momenta, ALPHA_S, outputs=["errors"])
        first_estimates.setdefault(precision, results["errors"])
        redone = "" if rescue == "off" else f"{np.mean(first_estimates[precision] > float(rescue)):.1%}"
        errors = np.nan_to_num(np.abs(results["values"] / exact - 1), nan=np.inf, posinf=np.inf)
        excess = np.max(np.minimum(errors, 1) / results["errors"])
        rates = f"{rate(process, timed):.3g} | {rate(process, flat):.3g}"
        print(f"| {precision} | {rescue} | {redone} | {errors.max():.0e} | {excess:.1f} | {rates} |")


if __name__ == "__main__":
    main()
