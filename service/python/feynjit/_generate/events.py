"""Completes sampled points to events: flavours, helicities, colours, resonances and the laboratory frame."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import numpy as np

from . import kinematics
from .card import Card
from .channels import Channels, Source
from .collider import Collider, Points
from .kinematics import Array, pick
from .matrix_elements import MatrixElements, in_group_order
from .resonances import Resonances
from .run_card import RunCard

INCOMING, OUTGOING, RESONANCE = -1, 1, 2
_PARTICLE = [
    *[("code", "i4"), ("status", "i4"), ("mothers", "i4", 2), ("colours", "i4", 2)],
    *[("momentum", "f8", 4), ("mass", "f8"), ("helicity", "f8")],
]


class Completer:
    def __init__(
        self,
        card: Card,
        run: RunCard,
        channels: Channels,
        collider: Collider,
        elements: MatrixElements,
        variations: Sequence[tuple[float, float]],
        random: np.random.Generator,
    ) -> None:
        self._collider, self._elements, self._variations, self._random = (
            collider,
            elements,
            variations,
            random,
        )
        self._alpha_em = card.alpha_em()
        self._count = run["nevents"]
        self._resonances = cache(lambda group: Resonances(card, run, group))
        self._sources = list(dict.fromkeys(term.source for term in channels.terms))
        numbers = {source: number for number, source in enumerate(self._sources)}
        self._source_of_term = np.array([numbers[term.source] for term in channels.terms])
        legs = max(len(term.order) for term in channels.terms)
        self._orders = np.array([(*term.order, *[0] * legs)[:legs] for term in channels.terms])
        self.type = np.dtype(
            [
                *[
                    ("process", "i4"),
                    ("weight", "f8"),
                    ("scale", "f8"),
                    ("alpha_em", "f8"),
                    ("alpha_s", "f8"),
                ],
                *[("variations", "f8", (len(variations),)), ("particles", _PARTICLE, (2 * legs - 3,))],
            ]
        )

    def __call__(self, weights: Array, terms: Array, sampled: Array, threads: int) -> Array:
        events: Any = np.zeros(len(weights), self.type)
        sources, tasks = self._source_of_term[terms], []
        for number in np.unique(sources):
            source, some = self._sources[number], np.flatnonzero(sources == number)
            masses = in_group_order(source, np.array([each.mass for each in source.group.particles]))
            orders = self._orders[terms[some], : len(masses)]
            momenta = sampled[orders.T[:, None], np.arange(4)[:, None], some]
            self._elements.prepare_picks(source.group, self._count * len(some) / len(events))
            points = self._collider.points(momenta, masses)
            tasks.append((source, points, self._random.random((4, len(some)))))
        # Side by side, since most of the time goes into compiling each group's second kernel.
        with ThreadPoolExecutor(threads, initializer=lambda: np.seterr(all="ignore")) as pool:
            parts = list(pool.map(lambda task: self._complete(*task), tasks))
        events[np.argsort(sources, kind="stable")] = np.concatenate(parts)
        events["weight"] = weights
        events["variations"] *= weights[:, None]
        return np.asarray(events)

    def _complete(self, source: Source, points: Points, random: Array) -> Array:
        count, collider = len(points.motion), self._collider
        events: Any = np.zeros(count, self.type)
        scales = collider.scales(points.momenta)
        alpha_s = collider.alpha_s(scales[0])
        members = pick(collider.luminosities(source.pairs(), points.x, scales[1:]), random[0])
        picks = self._elements.picks(source, points.momenta, alpha_s, random[1:])
        events["process"], events["scale"] = source.group.tag, scales[1:].max(axis=0)
        events["alpha_em"], events["alpha_s"] = self._alpha_em, alpha_s
        if self._variations:
            events["variations"] = self._vary(source, points, scales, members).T
        self._fill(events["particles"], source, points, members, picks)
        return np.asarray(events)

    def _vary(self, source: Source, points: Points, scales: Array, members: Array) -> Array:
        collider, events = self._collider, np.arange(len(members))
        renormalisation, factorisation = ({1.0, *factors} for factors in zip(*self._variations, strict=True))
        values = {
            factor: self._elements.values(source, points.momenta, collider.alpha_s(factor * scales[0]))
            for factor in renormalisation
        }
        densities = {
            factor: collider.luminosities(source.pairs(), points.x, factor * scales[1:])[members, events]
            for factor in factorisation
        }
        return np.array([values[r] / values[1] * densities[f] / densities[1] for r, f in self._variations])

    def _fill(
        self, rows: Array, source: Source, points: Points, members: Array, picks: dict[str, Array]
    ) -> None:
        """The rows are the beams, the resonances with the outer ones first, and the outgoing particles."""
        group, events = source.group, np.arange(len(members))[:, None]
        numbering, resonances = self._elements.numbering(group.index), self._resonances(group)
        masses = np.array([each.mass for each in group.particles])
        places = np.array([member.legs for member in source.members])[members]
        momenta = kinematics.boost(in_group_order(source, points.momenta), masses, points.motion)
        # A member whose first leg came from the second beam is turned round. Such beams are symmetric.
        momenta[:, 2:] *= np.where(places[:, 0] == source.is_swapped, 1, -1)
        tags, diagrams = numbering.flows[picks["colour"] - 1], picks["diagram"] - 1
        masks, resonance_tags = resonances.find(diagrams, momenta, tags)
        resonance_places = 1 + np.cumsum(masks[:, ::-1] > 0, axis=1)[:, ::-1]
        places[:, 2:] += (masks > 0).sum(axis=1, keepdims=True)

        def mothers(legs: Array) -> Array:
            found = np.zeros((*legs.shape, 2), int) + [1, 2]
            for k in reversed(range(masks.shape[1])):
                is_within = (masks[:, k, None] & legs == legs) & (masks[:, k, None] != legs)
                found = np.where(is_within[..., None], resonance_places[:, k, None, None] + 1, found)
            return found

        legs: Any = np.zeros(places.shape, _PARTICLE)
        legs["code"] = np.array([member.codes for member in source.members])[members]
        legs["status"], legs["colours"], legs["mass"] = OUTGOING, tags, masses
        legs["mothers"] = mothers(np.broadcast_to(1 << np.arange(len(masses)), places.shape))
        legs["status"][:, :2], legs["mothers"][:, :2] = INCOMING, 0
        legs["momentum"] = momenta.transpose(2, 0, 1)
        legs["helicity"] = numbering.helicities[picks["helicity"] - 1]
        rows[events, places] = legs
        if not masks.any():
            return

        inner: Any = np.zeros(masks.shape, _PARTICLE)
        for member in np.unique(members):
            chosen = members == member
            inner["code"][chosen] = resonances.codes(source.members[member])[diagrams[chosen]]
        inner["status"], inner["colours"], inner["mothers"] = RESONANCE, resonance_tags, mothers(masks)
        inner["momentum"] = (masks[..., None] >> np.arange(len(masses)) & 1) @ legs["momentum"]
        inner["mass"], inner["helicity"] = kinematics.mass(inner["momentum"][..., None])[..., 0], 9
        rows[np.nonzero(masks)[0], resonance_places[masks > 0]] = inner[masks > 0]
