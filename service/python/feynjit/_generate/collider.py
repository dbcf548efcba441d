"""The beams, and what they make of a point of phase space."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from .._library import query_reals
from . import kinematics
from .card import Card
from .densities import Densities
from .kinematics import Array
from .run_card import RunCard
from .scales import Scales, TwoLoopCoupling

_PROTON = 2212
_LEAST_HADRON_ENERGY = 10


class Points(NamedTuple):
    momenta: Array
    """In the partonic rest frame."""
    x: Array
    motion: Array
    """The rapidity of that frame in the laboratory."""

    def only(self, chosen: Array) -> "Points":
        return Points(*(array.take(chosen, axis=-1) for array in self))


def set_default_beams(run: RunCard, card: Card) -> None:
    """As in the run card that MadGraph writes for a process."""
    for beam in (0, 1):
        codes = {abs(each.incoming[beam]) for each in card.process.subprocesses}
        run.set_default(f"lpp{beam + 1}", int(any(code <= 6 or code == 21 for code in codes)))
        if 5 in codes:
            run.set_default("maxjetflavor", 5)
    if not run["lpp1"] and not run["lpp2"]:
        for name, value in {"ebeam1": 500.0, "ebeam2": 500.0, "use_syst": False}.items():
            run.set_default(name, value)


class Collider:
    def __init__(self, run: RunCard, card: Card) -> None:
        self.kinds: list[int] = [run["lpp1"], run["lpp2"]]
        self.energies: list[float] = [run["ebeam1"], run["ebeam2"]]
        self.polarisations: list[float] = [run["polbeam1"] / 100, run["polbeam2"] / 100]
        incoming = [{each.incoming[beam] for each in card.process.subprocesses} for beam in (0, 1)]
        self.codes = [self._check_beam(run, beam, incoming[beam]) for beam in (0, 1)]
        self.scales = Scales(run)

        masses = [0 if self.kinds[beam] else card.particle(self.codes[beam]).mass for beam in (0, 1)]
        for beam in (0, 1):
            if self.energies[beam] < masses[beam]:
                raise run.fault(f"ebeam{beam + 1}", "it is below the particle's mass")
        larger = [e + math.sqrt(e * e - m * m) for e, m in zip(self.energies, masses, strict=True)]
        plus, minus = (larger[beam] + masses[1 - beam] ** 2 / larger[1 - beam] for beam in (0, 1))
        self.energy, self._motion = math.sqrt(plus * minus), math.log(plus / minus) / 2

        partons = {self._in_proton(b, code) for b in (0, 1) if self.kinds[b] for code in incoming[b]}
        self.densities = Densities(run, partons) if partons else None
        self.alpha_s: Callable[[Array], Array]
        if self.densities and not self.densities.is_built_in:
            self.alpha_s = self.densities.strong_coupling()
        else:
            (own,) = query_reals(card.process._handle, 0, "alpha-s")
            self.alpha_s = TwoLoopCoupling(self.densities.alpha_s_at_z if self.densities else own or 0.118)
        self.is_symmetric = bool(self.kinds[0]) and all(
            first == second for first, second in (self.kinds, self.energies, self.scales.fixed[1:])
        )

    def _check_beam(self, run: RunCard, beam: int, codes: set[int]) -> int:
        """Gives its PDG code."""
        lpp, ebeam, polbeam = (f"{name}{beam + 1}" for name in ("lpp", "ebeam", "polbeam"))
        if run[lpp] not in (-1, 0, 1):
            raise run.fault(lpp, "only 1 (a proton), -1 (an antiproton) and 0 (no PDF) are supported")
        if not run[lpp] and len(codes) > 1:
            raise run.fault(lpp, "a beam without a PDF is one particle, and the process has several there")
        if run[lpp] and run[ebeam] < _LEAST_HADRON_ENERGY:
            raise run.fault(ebeam, f"a proton counts as massless, and needs {_LEAST_HADRON_ENERGY} GeV")
        if abs(run[polbeam]) > (0 if run[lpp] else 100):
            raise run.fault(polbeam, "it must be from -100 to 100, and 0 for a beam with a PDF")
        return int(run[lpp] * _PROTON or min(codes))

    def _in_proton(self, beam: int, code: int) -> int:
        return -code if self.kinds[beam] < 0 and code < 21 else code

    def points(self, sampled: Array, masses: Array) -> Points:
        """From madspace's momenta, which have massless beams of equal energies."""
        x = 2 * sampled[:2, 0] / self.energy
        p = np.zeros_like(sampled)
        p[2:] = kinematics.boost(sampled[2:], masses[2:], np.log(x[1] / x[0]) / 2)
        energy = self.energy * np.sqrt(x[0] * x[1])
        p[0, 0] = (energy + (masses[0] ** 2 - masses[1] ** 2) / energy) / 2
        p[1, 0] = energy - p[0, 0]
        p[0, 3] = np.sqrt(p[0, 0] ** 2 - masses[0] ** 2)
        p[1, 3] = -p[0, 3]
        if self.kinds.count(0) == 1:
            x = np.array([x[0] * x[1] if kind else np.ones_like(energy) for kind in self.kinds])
        return Points(p, x, self._motion + np.log(x[0] / x[1]) / 2)

    def flux_factor(self, points: Points) -> Array:
        """Corrects madspace's flux for the masses, and its two momentum fractions where there is one."""
        p = points.momenta
        factor = (p[0, 0] + p[1, 0]) / (2 * p[0, 3])
        return np.asarray(factor / -np.log(points.x.prod(axis=0)) if self.kinds.count(0) == 1 else factor)

    def luminosities(self, pairs: Sequence[tuple[int, int]], x: Array, factorisation: Array) -> Array:
        """x1 f(x1) x2 f(x2), with a row for each pair of incoming particles."""
        product = np.ones((len(pairs), x.shape[1]))
        for beam in (0, 1):
            if self.kinds[beam] and self.densities:
                rows = [self.densities.codes.index(self._in_proton(beam, pair[beam])) for pair in pairs]
                product *= self.densities(x[beam], factorisation[beam])[rows]
        return product

    def helicity_weights(self, helicities: Array) -> Array:
        """For each row of the two beams' helicities. A value is averaged over states that need not be two."""
        degree = np.array(self.polarisations)
        states = np.array([len(set(beam)) for beam in helicities.T])
        shares = np.where(helicities == np.sign(degree), 1 + abs(degree), 1 - abs(degree)) / 2
        return np.asarray(np.where(degree == 0, 1, shares * states).prod(axis=1))
