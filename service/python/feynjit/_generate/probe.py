"""A look at each channel before madspace integrates it: whether it is empty, and whether it diverges."""

import math
import warnings
from typing import Any

import madspace as ms
import numpy as np

from .._library import InputError, InputWarning
from . import mapping
from .card import legs_of
from .channels import Channel, Channels, Line
from .collider import Collider, Points
from .integrand import Integrand
from .kinematics import Array

_POINTS, _MOST_POINTS, _ENOUGH_PASSED = 500, 100_000, 30
_EDGE_POINTS, _EDGE = 64, (1e-13, 1e-1)
# Denominators, over the partonic energy squared, between which a finite cross section has nothing left.
_TINY = (1e-10, 1e-8)
_NARROWEST = 1e-10


def _names(channel: Channel, line: Line) -> str:
    legs = legs_of(line.legs)
    if line.legs & 2 and 2 * len(legs) > len(channel.particles):
        legs = tuple(leg for leg in range(len(channel.particles)) if leg not in legs)
    return " ".join(("incoming " if leg < 2 else "") + channel.particles[leg].name for leg in legs)


def _check_widths(channel: Channel, collider: Collider) -> None:
    shape = channel.shape
    outgoing = (1 << len(shape.masses)) - 4
    for line in shape.lines:
        if line.legs & 2 or line.width > _NARROWEST * line.mass:
            continue
        low, high = mapping.mass_range(shape, line.legs)
        room = collider.energy - sum(shape.masses[leg] for leg in legs_of(outgoing ^ line.legs))
        is_fixed = line.legs == outgoing and not collider.densities
        if low * (1 + 1e-9) < line.mass < min(high, room) and not is_fixed:
            raise InputError(
                f"the cross section diverges: in {channel.name}, the particle that decays to "
                f"{_names(channel, line)} reaches its mass of {line.mass:g} GeV and has next to no width; "
                "give it one in the param card"
            )


class _Probe:
    def __init__(self, integrand: Integrand, collider: Collider, context: Any) -> None:
        self._integrand, self._collider = integrand, collider
        space = mapping.mapping(
            integrand.channel.shape, integrand.variant, collider.energy, bool(collider.densities)
        )
        self._map, self._dimensions = (
            ms.FunctionRuntime(space.forward_function(), context),
            space.random_dim(),
        )
        self._random = np.random.default_rng(0)

    def _sample(self, random: Array, volumes: Array) -> tuple[Points, Array]:
        momenta, x1, x2, jacobian = self._map(random)
        inside = np.flatnonzero(jacobian > 0)
        chosen, points = self._integrand.within_cuts(momenta.transpose(1, 2, 0)[..., inside])
        return points, (volumes * jacobian / (x1 * x2) ** 2)[inside[chosen]]

    def _integral(self, points: Points, volumes: Array) -> float:
        weights, _ = self._integrand.weigh(points, self._random.random(len(volumes)))
        return float(np.abs(weights * volumes).sum())

    def bulk(self) -> float:
        """The share of the points that pass the cuts."""
        count = _POINTS
        while True:
            self._bulk = self._sample(
                self._random.random((count, self._dimensions)), np.full(count, 1 / count)
            )
            if len(self._bulk[1]) >= _ENOUGH_PASSED or count * 5 > _MOST_POINTS:
                return len(self._bulk[1]) / count
            count *= 5

    def check_edges(self, share: float) -> None:
        """Pushes each random number in turn towards 0 and 1, where the mappings put the poles."""
        each = min(round(_EDGE_POINTS / share), 20 * _EDGE_POINTS)
        random = self._random.random((self._dimensions, 2, each, self._dimensions))
        gaps = np.exp(self._random.uniform(math.log(_EDGE[0]), math.log(_EDGE[1]), random.shape[:3]))
        for axis in range(self._dimensions):
            random[axis, :, :, axis] = gaps[axis, 0], 1 - gaps[axis, 1]
        volumes = gaps.ravel() * math.log(_EDGE[1] / _EDGE[0]) / each
        points, volumes = self._sample(random.reshape(-1, self._dimensions), volumes)

        lines = self._integrand.channel.shape.lines
        scale = np.maximum(points.momenta[:2, 0].sum(axis=0), self._collider.energy / 100) ** 2
        sizes = np.sqrt(self._integrand.denominators(points.momenta)) / scale
        sizes[[bool(line.width) for line in lines]] = 1
        least = sizes.min(axis=0, initial=1)
        near = np.flatnonzero((_TINY[0] < least) & (least < _TINY[1]))
        if len(near) and self._integral(points.only(near), volumes[near]) > 1e-3 * self._integral(
            *self._bulk
        ):
            channel = self._integrand.channel
            line = lines[np.bincount(sizes[:, near].argmin(axis=0)).argmax()]
            raise InputError(
                f"the cross section diverges for want of a cut: in {channel.name}, nothing keeps the "
                f"propagator that joins {_names(channel, line)} from its pole; set cuts on these particles' "
                "pT and distance (such as ptj, drjj, pta, dral) or on their mass (mmll)"
            )


def _share_out(found: list[Integrand], channels: Channels, collider: Collider) -> None:
    """A channel can miss narrow cuts that others find, as one that stays near a resonance does."""
    for channel in channels.all:
        own = [each for each in found if each.channel is channel]
        for each in own:
            each.share_with([other.variant for other in own])
        if not own:
            channels.leave_out(channel)
    missed = [
        channel.name
        for channel in channels.all
        if not all(map(channels.is_sampled, channel.terms))
        and mapping.is_open(channel.shape, collider.energy)
    ]
    if not missed:
        return
    text = f"no point in {missed[0]} passes the cuts, which are too narrow to find or contradict each other"
    if not found:
        raise InputError(f"{text}; loosen them, and apply them to the events")
    warnings.warn(f"{text}; such subprocesses count as zero", InputWarning, stacklevel=2)


def probe(integrands: list[Integrand], channels: Channels, collider: Collider) -> dict[Integrand, float]:
    """Those that have points within the cuts, each with the share of such points."""
    context, shares = ms.Context(1), {}
    for integrand in integrands:
        if mapping.is_open(integrand.channel.shape, collider.energy):
            look = _Probe(integrand, collider, context)
            if share := look.bulk():
                _check_widths(integrand.channel, collider)
                look.check_edges(share)
                shares[integrand] = share
                integrand.lost = integrand.counted = 0
    _share_out(list(shares), channels, collider)
    if not shares:
        raise InputError(
            f"the cross section is zero: at {collider.energy:g} GeV, masses and cuts leave no phase space"
        )
    return shares
