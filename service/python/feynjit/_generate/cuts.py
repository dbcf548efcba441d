"""The run card's cuts on one subprocess, with the meanings that MadEvent gives them."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from . import kinematics
from .card import Particle, legs_of
from .entries import KINDS, PAIRS, RANGES
from .kinematics import Array
from .run_card import RunCard

_HEAVIEST_WITH_CUTS = 20
_LIGHTEST_FOR_PTHEAVY = 10


class Cut(NamedTuple):
    quantity: str
    """A method of Quantities."""
    legs: tuple[int, ...]
    low: float
    high: float = math.inf
    rank: int = 0

    def moved(self, new_leg: Sequence[int]) -> "Cut":
        return self._replace(legs=tuple(sorted(new_leg[leg] for leg in self.legs)))


def kind_of(code: int, run: RunCard) -> str:
    """The letter of a particle in the names of cuts, or n for a neutrino."""
    size = abs(code)
    if size <= run["maxjetflavor"] or size == 21:
        return "j"
    kinds = {22: "a", **dict.fromkeys([11, 13, 15], "l"), **dict.fromkeys([12, 14, 16], "n")}
    return "b" if size <= 5 else kinds.get(size, "")


def half_window(particle: Particle, run: RunCard) -> float:
    """How far from its mass a particle counts as on shell."""
    return float(run["bwcutoff"] * max(particle.width, particle.mass * run["small_width_treatment"]))


class _Finder:
    def __init__(self, run: RunCard, particles: Sequence[Particle], parents: dict[int, Particle]) -> None:
        self.run, self.particles, self.parents = run, particles, parents
        self.outgoing = tuple(range(2, len(particles)))
        self.kinds = {leg: kind_of(particles[leg].code, run) for leg in self.outgoing}
        spared = set() if run["cut_decays"] else {leg for mask in parents for leg in legs_of(mask)}
        self.exposed = [leg for leg in self.outgoing if leg not in spared]
        self.light = [leg for leg in self.exposed if particles[leg].mass <= _HEAVIEST_WITH_CUTS]

    def named(self, quantity: str, legs: tuple[int, ...], name: str, rank: int = 0) -> Cut:
        return Cut(quantity, legs, self.run[name], self.run[RANGES[name]], rank)

    def of_kinds(self, letters: str) -> tuple[int, ...]:
        return tuple(leg for leg, kind in self.kinds.items() if kind and kind in letters)

    def on_legs(self) -> Iterator[Cut]:
        for leg in self.exposed:
            code, kind = abs(self.particles[leg].code), self.kinds[leg]
            for quantity, what, end in [("pt", "pt", ""), ("energy", "e", ""), ("rapidity", "eta", "min")]:
                low, high = self.run[f"{what}_min_pdg"], self.run[f"{what}_max_pdg"]
                yield Cut(quantity, (leg,), low.get(code, 0), high.get(code, -1))
                if leg in self.light and kind and kind in KINDS:
                    yield self.named(quantity, (leg,), what + kind + end)

    def on_pairs(self) -> Iterator[Cut]:
        only_conjugates = self.run["mxx_only_part_antipart"]
        for pair in combinations(self.outgoing, 2):
            first, second = (self.particles[leg].code for leg in pair)
            kinds = "".join(sorted(self.kinds[leg] for leg in pair))
            is_dilepton = kinds == "ll" and first == -second
            if kinds in PAIRS and set(pair) <= set(self.light):
                yield self.named("distance", pair, f"dr{kinds}")
                if kinds in ("jj", "bb", "aa") or is_dilepton:
                    yield self.named("mass", pair, f"mm{kinds}")
            if is_dilepton or kinds in ("ln", "nn"):
                yield self.named("pt", pair, "ptllmin")
            takes_equal = not only_conjugates.get(abs(first), only_conjugates.get("default"))
            if set(pair) <= set(self.exposed) and (first == -second or (first == second and takes_equal)):
                yield Cut("mass", pair, self.run["mxx_min_pdg"].get(abs(first), 0))

    def on_the_event(self) -> Iterator[Cut]:
        jets = self.of_kinds("j")
        for kind in KINDS:
            yield Cut("ranked_pt", self.of_kinds(kind), self.run[f"xpt{kind}"], rank=1)
        for rank in (1, 2, 3, 4):
            for kind in "jl":
                yield self.named("ranked_pt", self.of_kinds(kind), f"pt{kind}{rank}min", rank)
            if 2 <= rank <= len(jets):
                yield self.named("ht", jets, f"ht{rank}min", rank)
        yield self.named("ht", jets, "htjmin", len(jets))
        yield self.named("ht", self.of_kinds("jb"), "ihtmin", len(self.outgoing))
        yield self.named("mass", self.of_kinds("ln"), "mmnl")
        yield self.named("mass", self.outgoing, "dsqrt_shat")
        if neutrinos := self.of_kinds("n"):
            yield self.named("pt", neutrinos, "misset")
        if heavy := tuple(leg for leg in self.outgoing if self.particles[leg].mass > _LIGHTEST_FOR_PTHEAVY):
            yield Cut("ranked_pt", heavy, self.run["ptheavy"], rank=1)
        for mask, parent in self.parents.items():
            reach = half_window(parent, self.run)
            yield Cut("mass", legs_of(mask), parent.mass - reach, parent.mass + reach)


def cuts_of(run: RunCard, particles: Sequence[Particle], parents: dict[int, Particle]) -> frozenset[Cut]:
    finder = _Finder(run, particles, parents)
    return frozenset(
        cut._replace(low=max(cut.low, 0.0), high=math.inf if cut.high < 0 else cut.high)
        for cut in (*finder.on_legs(), *finder.on_pairs(), *finder.on_the_event())
        if cut.low > 0 or 0 <= cut.high < math.inf
    )


class Quantities:
    """Of momenta in the partonic rest frame, which has the rapidity `motion` in the laboratory."""

    def __init__(self, momenta: Array, motion: Array) -> None:
        self._p, self._motion = momenta, motion

    @cached_property
    def _pt(self) -> Array:
        return kinematics.transverse(self._p)

    @cached_property
    def _y(self) -> Array:
        return kinematics.rapidity(self._p)

    def _sum(self, cut: Cut) -> Array:
        return np.asarray(self._p[list(cut.legs)].sum(axis=0))

    def _ranked(self, cut: Cut) -> Array:
        return np.sort(self._pt[list(cut.legs)], axis=0)[::-1]

    def pt(self, cut: Cut) -> Array:
        return self._pt[cut.legs[0], :] if len(cut.legs) == 1 else kinematics.transverse(self._sum(cut))

    def energy(self, cut: Cut) -> Array:
        return self._p[cut.legs[0], 0, :]

    def rapidity(self, cut: Cut) -> Array:
        return np.asarray(np.abs(self._y[cut.legs[0]] + self._motion))

    def mass(self, cut: Cut) -> Array:
        return kinematics.mass(self._sum(cut))

    def distance(self, cut: Cut) -> Array:
        (a, b), p = cut.legs, self._p
        cosine = (p[a, 1] * p[b, 1] + p[a, 2] * p[b, 2]) / (self._pt[a] * self._pt[b])
        return np.asarray(np.sqrt(np.arccos(np.clip(cosine, -1, 1)) ** 2 + (self._y[a] - self._y[b]) ** 2))

    def ranked_pt(self, cut: Cut) -> Array:
        is_there = cut.rank <= len(cut.legs)
        return np.asarray(self._ranked(cut)[cut.rank - 1] if is_there else np.zeros_like(self._motion))

    def ht(self, cut: Cut) -> Array:
        return np.asarray(self._ranked(cut)[: cut.rank].sum(axis=0))

    def pass_all(self, cuts: frozenset[Cut]) -> Array:
        passed = np.ones(len(self._motion), bool)
        for cut in cuts:
            value = getattr(self, cut.quantity)(cut)
            # A range of masses the wrong way round is a veto.
            join = np.logical_or if cut.quantity == "mass" and cut.low > cut.high else np.logical_and
            passed &= join(value >= cut.low, value <= cut.high)
        return passed
