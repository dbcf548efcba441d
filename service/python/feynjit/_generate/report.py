"""An HTML page on a run: its channels, and the main distributions of its events."""

from collections.abc import Sequence
from html import escape

import numpy as np

from . import kinematics
from .card import Card
from .cuts import kind_of
from .events import OUTGOING
from .kinematics import Array
from .result import Part, total, with_error
from .run_card import RunCard

_BINS = 30
_STYLE = """body { font: 15px system-ui, sans-serif; margin: 2em auto; max-width: 70em; padding: 0 1em }
td, th { padding: 0.1em 1em 0.1em 0; text-align: left } meter { width: 14em }
figure { display: inline-block; margin: 0.5em } svg { font-size: 11px }
polyline { fill: #8ab4dd; stroke: #246 }"""


def _plot(title: str, edges: Array, heights: Array) -> str:
    top = np.abs(heights).max() or 1.0
    bottom = min(heights.min(), 0)
    x = np.repeat(np.linspace(60, 310, len(edges)), 2)
    y = 160 - 150 * (np.concatenate([[0], np.repeat(heights, 2), [0]]) - bottom) / (top - bottom)
    marks = "".join(
        f'<text x="{60 + 250 * k / _BINS:.0f}" y="175" text-anchor="middle">{edges[k]:.4g}</text>'
        for k in (0, _BINS // 3, 2 * _BINS // 3, _BINS)
    )
    marks += f'<text x="55" y="14" text-anchor="end">{top:.3g}</text>'
    marks += f'<text x="55" y="162" text-anchor="end">{bottom:.3g}</text>'
    outline = " ".join(f"{a:.1f},{b:.1f}" for a, b in zip(x, y, strict=True))
    return (
        f'<figure><svg width="335" height="180" role="img" aria-label="{escape(title)}">'
        f'<polyline points="{outline}"/>{marks}</svg><figcaption>{escape(title)}</figcaption></figure>\n'
    )


class Report:
    """The first events that have a quantity fix its bins."""

    def __init__(self, card: Card, run: RunCard) -> None:
        self._card, self._run = card, run
        self._histograms: dict[str, tuple[Array, Array]] = {}

    def _add(self, title: str, values: Array, signs: Array) -> None:
        if title not in self._histograms:
            low, high = np.percentile(values, [0.2, 99.5 if "rapidity" in title else 98])
            if high - low < 1e-6 * abs(high):
                low, high = 0.9 * low, 1.1 * high
            self._histograms[title] = np.histogram_bin_edges([], _BINS, (low, high)), np.zeros(_BINS)
        edges, sums = self._histograms[title]
        sums += np.histogram(values, edges, weights=signs)[0]

    def add(self, events: Array) -> None:
        particles, signs = events["particles"], np.sign(events["weight"])
        self._add("mass of all, GeV", kinematics.mass(particles["momentum"][:, :2].sum(axis=1).T), signs)
        rows = np.nonzero(particles["status"] > 0)
        particles, signs = particles[rows], signs[rows[0]]
        kinds: dict[str, list[int]] = {}
        for code in np.unique(particles["code"]).tolist():
            name = "jets" if kind_of(code, self._run) == "j" else self._card.particle(code).name
            kinds.setdefault(name, []).append(code)
        for name, codes in kinds.items():
            is_kind, is_outgoing = np.isin(particles["code"], codes), particles["status"] == OUTGOING
            if (chosen := is_kind & is_outgoing).any():
                momenta = particles["momentum"][chosen].T
                self._add(f"pT of {name}, GeV", kinematics.transverse(momenta), signs[chosen])
                self._add(f"rapidity of {name}", kinematics.rapidity(momenta), signs[chosen])
            if (chosen := is_kind & ~is_outgoing).any():
                self._add(f"mass of the resonance {name}, GeV", particles["mass"][chosen], signs[chosen])

    def page(self, parts: Sequence[Part]) -> str:
        size, count = sum(part.magnitude for part in parts), self._run["nevents"]
        rows = "".join(
            f'<tr><td>{escape(part.name)}<td><meter value="{part.magnitude / size:.4f}"></meter>'
            f"<td>{with_error(part.value, part.error)}<td>{part.points}\n"
            for part in sorted(parts, key=lambda part: -part.magnitude)
        )
        plots = "".join(
            _plot(title, edges, sums * size / count) for title, (edges, sums) in self._histograms.items()
        )
        return (
            f'<!DOCTYPE html>\n<html lang="en"><meta charset="utf-8"><title>feynjit generate</title>\n'
            f"<style>{_STYLE}</style>\n<h1>{with_error(*total(parts))}</h1>\n<pre>{escape(self._card.text)}</pre>\n"
            f"<h2>Distributions of {count} events, in pb per bin</h2>\n{plots}"
            "<h2>Channels</h2>\n<p>Each is named after one of the diagrams that share it.</p>\n"
            f"<table><tr><th>channel<th>share<th>cross section<th>points\n{rows}</table>\n"
            f"<details><summary>Run card</summary><pre>{escape(self._run.text())}</pre></details></html>\n"
        )
