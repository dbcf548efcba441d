"""A channel as one of madspace's mappings from random numbers to momenta."""

import math
from functools import lru_cache
from itertools import combinations
from typing import Any

import madspace as ms

from .card import legs_of
from .channels import Line, Shape, children

# Invariants without a resonance are sampled as 1/s to this power. With jets, it needs a fifth fewer points
# than madspace's 0.8.
_POWER = 0.99


@lru_cache(maxsize=1024)
def _least(shape: Shape, quantity: str, legs: tuple[int, ...]) -> float:
    cuts = (cut for cut in shape.cuts if (cut.quantity, cut.legs) == (quantity, legs) and cut.low <= cut.high)
    return max((cut.low for cut in cuts), default=0.0)


def mass_range(shape: Shape, mask: int) -> tuple[float, float]:
    """Limits that the cuts imply for the mass of some outgoing legs."""
    legs, masses = legs_of(mask), shape.masses
    if len(legs) == 1:
        return masses[legs[0]], masses[legs[0]]
    least_square = sum(masses[leg] ** 2 for leg in legs)
    for a, b in combinations(legs, 2):
        bend = 1 - math.cos(min(_least(shape, "distance", (a, b)), math.pi))
        apart = 2 * (masses[a] * masses[b] + _least(shape, "pt", (a,)) * _least(shape, "pt", (b,)) * bend)
        least_square += max(apart, _least(shape, "mass", (a, b)) ** 2 - masses[a] ** 2 - masses[b] ** 2)
    parts = children(mask, [line.legs for line in shape.lines if not line.legs & 2])
    low = max(
        math.sqrt(least_square),
        _least(shape, "mass", legs),
        sum(mass_range(shape, part)[0] for part in parts),
    )
    if len(legs) == len(masses) - 2:
        transverse_masses = sum(math.hypot(masses[leg], _least(shape, "pt", (leg,))) for leg in legs)
        hardest = (
            cut.low * (cut.rank if cut.quantity == "ranked_pt" else 1)
            for cut in shape.cuts
            if cut.quantity in ("pt", "ranked_pt", "ht")
        )
        low = max(low, transverse_masses, masses[0] + masses[1], *hardest)
    cuts = (cut for cut in shape.cuts if cut.quantity == "mass" and set(legs) <= set(cut.legs))
    return low, min((cut.high for cut in cuts if cut.low <= cut.high), default=math.inf)


def is_open(shape: Shape, energy: float) -> bool:
    """False if masses and cuts leave no room."""
    everything = (1 << len(shape.masses)) - 4
    ranges = [
        mass_range(shape, mask) for mask in (everything, *(line.legs for line in shape.lines)) if not mask & 2
    ]
    return all(low < min(high, energy) for low, high in ranges)


def _only_radiates(shape: Shape, line: Line) -> bool:
    """As in t > t g, where the cuts keep the line far from its peak."""
    *radiated, heaviest = sorted(legs_of(line.legs), key=shape.masses.__getitem__)
    return shape.masses[heaviest] >= line.mass and any(
        max(shape.masses[leg], _least(shape, "pt", (leg,))) > line.width for leg in radiated
    )


def topologies(shape: Shape) -> list[Any]:
    """One for each set of resonances that can be on shell together, as in h > z z."""
    masks = [line.legs for line in shape.lines]

    def name(mask: int) -> str:
        return (
            f"p{masks.index(mask)}" if mask in masks else "i1" if mask == 2 else f"o{mask.bit_length() - 3}"
        )

    def propagator(number: int, line: Line) -> Any:
        if line.legs & 2:
            return ms.Propagator(line.mass)
        low, high = mass_range(shape, line.legs)
        mass, width = line[1:] if line.width and not _only_radiates(shape, line) else (0, 0)
        return ms.Propagator(mass, width, 0, low, high if high < math.inf else 0, pdg_id=number + 1)

    vertices = [["i0", *map(name, children((1 << len(shape.masses)) - 2, masks))]]
    vertices += [[name(mask), *map(name, children(mask, masks))] for mask in masks]
    propagators = [propagator(number, line) for number, line in enumerate(shape.lines)]
    return list(ms.Topology.topologies(ms.Diagram([0, 0], shape.masses[2:], propagators, vertices)))


def on_shell_lines(topology: Any) -> list[int]:
    return [decay.pdg_id - 1 for decay in topology.decays if decay.on_shell]


def mapping(shape: Shape, variant: int, energy: float, has_densities: bool) -> Any:
    """It gets only the cuts that shape the sampling, and that hold in every frame along the beams."""
    labels, measure = list(range(1, len(shape.masses) + 1)), ms.Observable
    cuts = [
        ms.CutItem(measure(labels, measure.obs_pt, [[labels[leg]]]), min=_least(shape, "pt", (leg,)))
        for leg in range(2, len(labels))
        if _least(shape, "pt", (leg,))
    ]
    low, _ = mass_range(shape, (1 << len(labels)) - 4)
    cuts.append(ms.CutItem(measure(labels, measure.obs_sqrt_s, []), min=low))
    return ms.PhaseSpaceMapping(
        topologies(shape)[variant], energy, not has_densities, _POWER, cuts=ms.Cuts(cuts)
    )
