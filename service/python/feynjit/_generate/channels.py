"""Channels of phase space. Diagrams that differ only by flavours or by an order of their legs share one."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from .card import Card, Particle, legs_of
from .cuts import Cut
from .groups import Group, Member, inverse, moved
from .kinematics import Array, square


class Line(NamedTuple):
    legs: int
    """The side without the first leg. It has the second if the line is a t-channel."""
    mass: float
    width: float


@dataclass(frozen=True)
class Shape:
    """All that the phase space of a channel depends on."""

    masses: tuple[float, ...]
    lines: tuple[Line, ...]
    cuts: frozenset[Cut]


@dataclass(eq=False)
class Source:
    """The members of a group whose beams come one way round."""

    group: Group
    is_swapped: bool
    """The group's first leg comes from the second beam."""
    members: list[Member]

    def pairs(self) -> list[tuple[int, int]]:
        return [(each.codes[self.is_swapped], each.codes[not self.is_swapped]) for each in self.members]


class Term(NamedTuple):
    """One topology of a source, as a channel samples it."""

    source: Source
    topology: int
    order: tuple[int, ...]
    """The channel's leg for each beam, and then for each outgoing leg of the group."""


@dataclass(eq=False)
class Channel:
    shape: Shape
    tag: int
    name: str
    particles: list[Particle]
    """Those of the first term."""
    terms: dict[Source, list[int]] = field(default_factory=dict)


def children(mask: int, lines: Sequence[int]) -> list[int]:
    """The largest lines and legs within a set of legs."""
    found, rest = [], mask
    for line in sorted(lines, key=int.bit_count, reverse=True):
        if line != mask and line & rest == line:
            found.append(line)
            rest ^= line
    return found + [1 << leg for leg in legs_of(rest)]


def _labels(group: Group) -> list[str]:
    """Legs with equal labels may change places."""
    labels = []
    for leg, each in enumerate(group.particles):
        own_cuts = sorted((cut.quantity, cut.low, cut.high) for cut in group.cuts if leg in cut.legs)
        labels.append(f"{'beam' * (leg < 2)}{each.mass, each.spin, abs(each.colour), own_cuts}")
    return labels


def _standard_form(lines: dict[int, Line], labels: list[str], mask: int) -> tuple[str, list[int]]:
    """A text that is equal for equal trees, and the legs in the order in which it has them."""
    if mask.bit_count() == 1:
        return labels[mask.bit_length() - 1], [mask.bit_length() - 1]
    parts = sorted(_standard_form(lines, labels, child) for child in children(mask, list(lines)))
    text = f"{lines[mask][1:] if mask in lines else labels[0]}({' '.join(text for text, _ in parts)})"
    return text, [leg for _, legs in parts for leg in legs]


class Topologies:
    """Those of a group's channels. Each gets a share of the value by the sizes of its denominators."""

    def __init__(self, card: Card, group: Group) -> None:
        found: dict[tuple[Line, ...], dict[int, int]] = {}
        for channel in card.process.numbering(group.index).channels:
            codes = card.lines(group.index)[channel.diagram - 1]
            particles = {mask: card.particle(code) for mask, code in codes.items()}
            lines = (Line(mask, each.mass, 0 if mask & 2 else each.width) for mask, each in particles.items())
            found.setdefault(tuple(sorted(lines)), codes)
        self.lines, self.codes = list(found), list(found.values())
        distinct = sorted({line for lines in found for line in lines})
        self.denominators = Denominators(distinct, len(group.particles))
        self._powers = np.array([[line in lines for line in distinct] for lines in map(set, found)], "f4")

    def shares(self, momenta: Array, chosen: Array, is_sampled: Array) -> Array:
        """Of one topology for each point. Those that are sampled have the whole value among them."""
        result = np.ones(len(chosen))
        if len(self.lines) > 1:
            logs = np.log(self.denominators(momenta) / (momenta[0, 0] + momenta[1, 0]) ** 4 + 1e-60)
            # Single precision halves the time, and the shares still add up to one within 1e-4.
            logs, step = logs.astype("f4"), 1 + (1 << 18) // len(self.lines)
            for begin in range(0, len(chosen), step):
                part = slice(begin, begin + step)
                exponents = self._powers @ logs[:, part]
                exponents[~is_sampled] = np.inf
                weights = np.exp(np.subtract(exponents.min(axis=0), exponents, out=exponents), out=exponents)
                result[part] = weights[chosen[part], np.arange(weights.shape[1])] / weights.sum(axis=0)
        return result


class Denominators:
    """|q^2 - m^2 + i m width|^2, with a row for each line."""

    def __init__(self, lines: Sequence[Line], legs: int) -> None:
        self._signs = np.array([[line.legs >> leg & 1 for leg in range(legs)] for line in lines], float)
        self._signs = self._signs.reshape(len(lines), legs) * [1, -1, *[1] * (legs - 2)]
        self._masses, self._widths = np.array([line[1:] for line in lines]).reshape(-1, 2).T[..., None]

    def __call__(self, momenta: Array) -> Array:
        q = (self._signs @ momenta.reshape(len(momenta), -1)).reshape(len(self._signs), *momenta.shape[1:])
        return np.asarray((square(q) - self._masses**2) ** 2 + (self._masses * self._widths) ** 2)


def _name(card: Card, group: Group, codes: dict[int, int], beams: list[int]) -> str:
    """Such as `g u > z(e+ e-) u; t: u`."""

    def tree(mask: int) -> list[str]:
        if mask.bit_count() == 1:
            return [] if mask == 2 else [group.particles[mask.bit_length() - 1].name]
        words = [word for child in children(mask, list(codes)) for word in tree(child)]
        return words if mask & 2 else [f"{card.particle(codes[mask]).name}({' '.join(words)})"]

    exchanged = " ".join(card.particle(code).name for mask, code in codes.items() if mask & 2)
    sides = [group.particles[leg].name for leg in beams], tree((1 << len(group.particles)) - 2)
    return " > ".join(map(" ".join, sides)) + f"; t: {exchanged}" * bool(exchanged)


class Channels:
    """With symmetric beams, a channel also serves its mirror image: such events are turned round later."""

    def __init__(self, card: Card, groups: list[Group], is_symmetric: bool) -> None:
        self.terms: list[Term] = []
        self.topologies = {group: Topologies(card, group) for group in groups}
        self._labels = {group: _labels(group) for group in groups}
        self._found: dict[Any, Channel] = {}
        self._is_sampled: dict[Source, Array] = {}
        for group in groups:
            sources = [
                Source(group, swap, [each for each in group.members if is_symmetric or each.legs[0] == swap])
                for swap in (False, True)
            ]
            flags = np.ones(len(self.topologies[group].lines), bool)
            # With symmetric beams, the two sources are halves of one sum over the topologies.
            self._is_sampled |= {source: flags if is_symmetric else flags.copy() for source in sources}
            for topology in range(len(flags)):
                forms = [(self._form(source, topology), source) for source in sources if source.members]
                for form, source in [min(forms, key=lambda each: each[0][0])] if is_symmetric else forms:
                    self._add(card, source, topology, *form)
        self.all = list(self._found.values())

    def shares(self, source: Source, momenta: Array, chosen: Array) -> Array:
        return self.topologies[source.group].shares(momenta, chosen, self._is_sampled[source])

    def leave_out(self, channel: Channel) -> None:
        """Every channel covers all of phase space, so the others can take its share of the value."""
        for source, terms in channel.terms.items():
            self._is_sampled[source][[self.terms[term].topology for term in terms]] = False

    def is_sampled(self, source: Source) -> bool:
        return bool(self._is_sampled[source].any())

    def _form(self, source: Source, topology: int) -> tuple[str, list[int]]:
        """The standard text, and the group's leg for each leg of the channel."""
        particles = source.group.particles
        swap = [int(source.is_swapped), int(not source.is_swapped), *range(2, len(particles))]
        lines = [
            line._replace(legs=moved(line.legs, swap))
            for line in self.topologies[source.group].lines[topology]
        ]
        labels = [self._labels[source.group][leg] for leg in swap]
        text, legs = _standard_form({line.legs: line for line in lines}, labels, (1 << len(swap)) - 2)
        return text, swap[:2] + [leg for leg in legs if leg > 1]

    def _add(self, card: Card, source: Source, topology: int, text: str, legs: list[int]) -> None:
        group, new_leg = source.group, inverse(legs)
        topologies = self.topologies[group]
        cuts = frozenset(cut.moved(new_leg) for cut in group.cuts)
        if (text, cuts, group.tag) not in self._found:
            particles = [group.particles[leg] for leg in legs]
            lines = sorted(
                line._replace(legs=moved(line.legs, new_leg)) for line in topologies.lines[topology]
            )
            shape = Shape(tuple(each.mass for each in particles), tuple(lines), cuts)
            name = _name(card, group, topologies.codes[topology], legs[:2])
            self._found[text, cuts, group.tag] = Channel(shape, group.tag, name, particles)
        self._found[text, cuts, group.tag].terms.setdefault(source, []).append(len(self.terms))
        self.terms.append(Term(source, topology, (0, 1, *new_leg[2:])))
