"""The intermediate particles that an event records, by MadEvent's rules."""

from functools import cache
from typing import Any

import numpy as np

from . import kinematics
from .card import Card
from .channels import children
from .cuts import half_window
from .groups import Group, Member, moved, outline
from .kinematics import Array
from .run_card import RunCard

_WIDEST = 0.1
_CANDIDATE = np.dtype([("legs", int), ("mass", float), ("reach", float), ("colour", int), ("twin", int)])
_OPEN_LINES = {1: (0, 0), 3: (1, 0), -3: (0, 1), 8: (1, 1), 6: (2, 0), -6: (0, 2)}


def _open_lines(tags: Array, inside: Array) -> tuple[Array, Array]:
    """The colours and anticolours that leave some legs, the largest first. `tags` is (events, legs, 2)."""
    tags = np.where(inside[..., None], tags, 0)
    # A sextet's second colour is a negative anticolour.
    ends = [np.maximum(np.hstack([tags[..., side], -tags[..., 1 - side]]), 0) for side in (0, 1)]
    is_joined = ends[0][:, :, None] == ends[1][:, None, :]
    lines, antilines = (np.where(is_joined.any(axis=2 - side), 0, ends[side]) for side in (0, 1))
    return np.sort(lines)[:, ::-1], np.sort(antilines)[:, ::-1]


class Resonances:
    """A diagram's candidates are its s-channel lines with a width, the inner ones first."""

    def __init__(self, card: Card, run: RunCard, group: Group) -> None:
        self._card, self._group = card, group
        self.codes = cache(self._codes)
        rows = [self._candidates(run, lines) for lines in card.lines(group.index)]
        self._table = np.zeros((len(rows), max(map(len, rows))), _CANDIDATE)
        for diagram, row in enumerate(rows):
            self._table[diagram, : len(row)] = row

    def _candidates(self, run: RunCard, lines: dict[int, int]) -> list[tuple[Any, ...]]:
        row: list[tuple[Any, ...]] = []
        codes = lines | {1 << leg: each.code for leg, each in enumerate(self._group.particles)}
        for mask in sorted(lines, key=int.bit_count):
            particle, is_forced = self._card.particle(lines[mask]), mask in self._group.parents
            if mask & 2 or not (is_forced or 0 < particle.width < _WIDEST * particle.mass):
                continue
            # A particle that only radiates is recorded once.
            same = [child for child in children(mask, list(lines)) if codes[child] == particle.code]
            if is_forced or not any(child.bit_count() == 1 or child in self._group.parents for child in same):
                twin = next((k for k, other in enumerate(row) if other[0] in same), -1)
                reach = np.inf if is_forced else half_window(particle, run)
                row.append((mask, particle.mass, reach, particle.colour, twin))
        return row

    def _codes(self, member: Member) -> Array:
        """Those of a member's candidates. Its W may be the other one, though its value is the same."""

        def form(lines: dict[int, int]) -> frozenset[Any]:
            particles = {mask: self._card.particle(code) for mask, code in lines.items() if not mask & 2}
            return frozenset((mask, *outline(each), each.width) for mask, each in particles.items())

        codes = np.zeros(self._table.shape, int)
        theirs: dict[frozenset[Any], list[dict[int, int]]] = {}
        for lines in self._card.lines(member.index):
            theirs.setdefault(form(lines), []).append(lines)
        for diagram, lines in enumerate(self._card.lines(self._group.index)):
            ours = {moved(mask, member.legs): code for mask, code in lines.items()}
            match = ours if ours in theirs[form(ours)] else theirs[form(ours)][0]
            for k, mask in enumerate(self._table["legs"][diagram].tolist()):
                codes[diagram, k] = match[moved(mask, member.legs)] if mask else 0
        return codes

    def find(self, diagrams: Array, momenta: Array, tags: Array) -> tuple[Array, Array]:
        """For each event and candidate: its legs, or none if it is not recorded, and its two colour tags."""
        candidates, events = self._table[diagrams], np.arange(len(diagrams))
        masks, colours = candidates["legs"], np.zeros((*candidates.shape, 2), int)
        distances = np.zeros(candidates.shape)
        for k, candidate in enumerate(candidates.T):
            inside = masks[:, k, None] >> np.arange(len(momenta)) & 1
            mass = kinematics.mass((momenta * inside.T[:, None]).sum(axis=0))
            distances[:, k] = np.where(np.isinf(candidate["reach"]), -1, np.abs(mass - candidate["mass"]))
            lines, antilines = _open_lines(tags, inside)
            colours[:, k] = np.stack([lines[:, 0] - antilines[:, 1], antilines[:, 0] - lines[:, 1]], axis=1)
            fits = np.zeros(len(events), bool)
            for colour, (wanted, antiwanted) in _OPEN_LINES.items():
                counts_fit = ((lines > 0).sum(axis=1) == wanted) & ((antilines > 0).sum(axis=1) == antiwanted)
                fits |= (candidate["colour"] == colour) & counts_fit
            is_recorded = fits & (distances[:, k] < candidate["reach"])
            twin = candidate["twin"]
            has_twin = is_recorded & (twin >= 0) & (masks[events, twin] > 0)
            is_closer = distances[:, k] <= distances[events, twin]
            masks[events[has_twin & is_closer], twin[has_twin & is_closer]] = 0
            masks[~is_recorded | (has_twin & ~is_closer), k] = 0
        return masks, colours
