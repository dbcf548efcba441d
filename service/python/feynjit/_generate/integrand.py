"""What madspace integrates in one channel: all of a point's weight but phase space and flux."""

import numpy as np

from . import mapping
from .channels import Channel, Channels, Denominators
from .collider import Collider, Points
from .cuts import Quantities
from .kinematics import Array, pick
from .matrix_elements import MatrixElements, in_group_order

NO_TERM = -1


class Integrand:
    """Each point takes one of the channel's terms, which is picked by its parton densities."""

    def __init__(
        self, channel: Channel, variant: int, channels: Channels, collider: Collider, elements: MatrixElements
    ) -> None:
        self.channel, self.variant = channel, variant
        self._channels, self._collider, self._elements = channels, collider, elements
        shape = channel.shape
        self.denominators = Denominators(shape.lines, len(shape.masses))
        self._on_shell = dict(enumerate(map(mapping.on_shell_lines, mapping.topologies(shape))))
        self._pairs = sorted({pair for source in channel.terms for pair in source.pairs()})
        self._counts = np.array(
            [
                [source.pairs().count(pair) * len(terms) for pair in self._pairs]
                for source, terms in channel.terms.items()
            ],
            float,
        )
        self._sources = [
            (
                source,
                np.array(terms),
                *(np.array([channels.terms[term][part] for term in terms]) for part in (1, 2)),
            )
            for source, terms in channel.terms.items()
        ]
        self.lost = self.counted = 0

    def share_with(self, variants: list[int]) -> None:
        """The channel's other variants are not sampled."""
        self._on_shell = {variant: self._on_shell[variant] for variant in variants}

    def within_cuts(self, sampled: Array) -> tuple[Array, Points]:
        """The numbers of the points that pass, and those points."""
        points = self._collider.points(sampled, np.array(self.channel.shape.masses))
        passed = Quantities(points.momenta, points.motion).pass_all(self.channel.shape.cuts)
        chosen = np.flatnonzero(passed & np.isfinite(points.momenta.sum(axis=(0, 1))))
        return chosen, points.only(chosen)

    def __call__(self, sampled: Array, random: Array) -> tuple[Array, Array]:
        """The weight and the term of each point."""
        weights, terms = np.zeros(len(random)), np.full(len(random), NO_TERM, np.int32)
        chosen, points = self.within_cuts(sampled)
        if len(chosen):
            weights[chosen], terms[chosen] = self.weigh(points, random[chosen])
        return weights, terms

    def weigh(self, points: Points, random: Array) -> tuple[Array, Array]:
        collider, count = self._collider, len(random)
        scales = collider.scales(points.momenta)
        alpha_s = collider.alpha_s(scales[0])
        luminosities = self._counts @ collider.luminosities(self._pairs, points.x, scales[1:])
        weights = luminosities.sum(axis=0) * collider.flux_factor(points) * self._variant_share(points)
        sources = pick(luminosities, random)
        # The lower digits of a random number are another one.
        random = random * (1 << 20) % 1
        terms = np.empty(count, np.int32)
        for number in np.unique(sources):
            source, own_terms, topologies, orders = self._sources[number]
            some = np.flatnonzero(sources == number)
            choice = (random[some] * len(own_terms)).astype(int)
            momenta = points.momenta[orders[choice].T[:, None], np.arange(4)[:, None], some]
            shares = self._channels.shares(source, in_group_order(source, momenta), topologies[choice])
            weights[some] *= shares * self._elements.values(source, momenta, alpha_s[some])
            terms[some] = own_terms[choice]
        is_lost = ~np.isfinite(weights)
        self.lost += int(is_lost.sum())
        self.counted += count
        return np.where(is_lost, 0, weights), terms

    def _variant_share(self, points: Points) -> Array | float:
        if len(self._on_shell) == 1:
            return 1.0
        tops = np.array([(line.mass * line.width) ** 2 for line in self.channel.shape.lines])
        peaks = tops[:, None] / self.denominators(points.momenta)
        weights = {variant: peaks[lines].prod(axis=0) for variant, lines in self._on_shell.items()}
        return np.asarray(weights[self.variant] / sum(weights.values()))
