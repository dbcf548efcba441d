"""Subprocesses that have the same value and the same cuts, and so are computed once."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from .card import Card, Particle, legs_of, mask_of
from .cuts import Cut, cuts_of
from .run_card import RunCard


@dataclass(frozen=True)
class Member:
    index: int
    legs: tuple[int, ...]
    """Its own number for each leg of the group."""
    codes: tuple[int, ...]
    """In the order of the group."""


@dataclass(eq=False)
class Group:
    """Its legs and its diagrams are those of the first member."""

    index: int
    tag: int
    particles: list[Particle]
    parents: frozenset[int]
    cuts: frozenset[Cut]
    members: list[Member] = field(default_factory=list)


def outline(particle: Particle) -> tuple[float, int, int]:
    return particle.mass, particle.spin, particle.colour


def inverse(order: Sequence[int]) -> list[int]:
    return sorted(range(len(order)), key=order.__getitem__)


def moved(mask: int, new_leg: Sequence[int]) -> int:
    """The same line after a change of the legs' numbers, again as its side without the first leg."""
    mask = mask_of(new_leg[leg] for leg in legs_of(mask))
    return mask ^ ((1 << len(new_leg)) - 1) if mask & 1 else mask


def find_groups(card: Card, run: RunCard) -> list[Group]:
    groups: dict[Any, tuple[Group, list[int]]] = {}
    for each in card.process.subprocesses:
        (equal_to,), permutation, (tag,) = (
            card.integers(each.index, key) for key in ("equal-to", "permutation", "tag")
        )
        codes, back = each.incoming + each.outgoing, inverse(permutation)
        particles = [card.particle(code) for code in codes]
        parents = {mask: card.particle(code) for mask, code in card.parents(each.index).items()}
        cuts = cuts_of(run, particles, parents)
        key = (
            equal_to,
            tag,
            tuple(outline(particles[leg]) for leg in permutation),
            frozenset(cut.moved(back) for cut in cuts),
        )
        group, first = groups.setdefault(
            key, (Group(each.index, tag, particles, frozenset(parents), cuts), back)
        )
        legs = tuple(permutation[leg] for leg in first)
        group.members.append(Member(each.index, legs, tuple(codes[leg] for leg in legs)))
    return [group for group, _ in groups.values()]
