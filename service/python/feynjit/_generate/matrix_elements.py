"""The library's values for a source, from any thread."""

import queue
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import Any

import numpy as np

from .._process import Process
from .channels import Source
from .collider import Collider
from .groups import Group
from .kinematics import Array, pick

_ROUNDING = 1e-13
# In events times diagrams times helicities: what the interpreter does while a kernel would be compiled.
_WORTH_A_KERNEL, _WORK_OF_ANY_EVENT = 2e6, 200


def in_group_order(source: Source, momenta: Array) -> Array:
    return momenta[[1, 0, *range(2, len(momenta))]] if source.is_swapped else momenta


def _evaluate(
    process: Process, source: Source, momenta: Array, alpha_s: Array, outputs: list[str], **inputs: Any
) -> dict[str, Array]:
    events = in_group_order(source, momenta).transpose(2, 0, 1)
    return process.evaluate(
        events, alpha_s, subprocess=source.group.index, outputs=["status", *outputs], **inputs
    )


class MatrixElements:
    """Momenta have the beams first, and then the outgoing legs of the group."""

    def __init__(
        self, process: Process, collider: Collider, sources: list[Source], callers: int, threads: int
    ) -> None:
        self._process, self._threads = process, threads
        self._pickers: dict[Group, Process] = {}
        self._copy_for_picks = cache(self._new_copy)
        self.numbering = cache(process.numbering)
        self._helicity_weights: dict[Source, Array] = {}
        if any(collider.polarisations):
            for source in sources:
                beams = in_group_order(source, self.numbering(source.group.index).helicities.T)[:2]
                self._helicity_weights[source] = collider.helicity_weights(beams.T)
        elif callers > 1:
            process.compile()
        self._serial = process
        if callers > 1:
            self._serial = process.copy()
            self._serial.set_options(threads=1)
        # A copy costs a search for the subprocesses, so each is made only when all others are busy.
        self._idle: queue.LifoQueue[Process | None] = queue.LifoQueue()
        for caller in [*[None] * (callers - 1), self._serial]:
            self._idle.put(caller)

    @contextmanager
    def _borrowed(self) -> Iterator[Process]:
        process = self._idle.get()
        try:
            process = process or self._serial.copy()
            yield process
        finally:
            self._idle.put(process)

    def values(self, source: Source, momenta: Array, alpha_s: Array) -> Array:
        """NaN where the library refuses the momenta, which rounding can spoil at the edge of phase space."""
        weights = self._helicity_weights.get(source)
        with self._borrowed() as process:
            results = _evaluate(
                process, source, momenta, alpha_s, [] if weights is None else ["helicity_values"]
            )
        values = results["values"] if weights is None else (results["helicity_values"] * weights).sum(axis=1)
        return np.where(results["status"] == 0, values, np.nan)

    def _new_copy(self, is_interpreted: bool, thread: int) -> Process:
        """The first keeps all threads, for a card with one group."""
        if not thread and not is_interpreted:
            return self._process
        process = (self._serial if thread else self._process).copy()
        if is_interpreted:
            process.set_options(backend="interpreter")
        return process

    def prepare_picks(self, group: Group, expected: float) -> None:
        """For one thread. Most groups of a large card expect too few events to pay for a second kernel."""
        if group not in self._pickers:
            helicities = len(self.numbering(group.index).helicities)
            work = _WORK_OF_ANY_EVENT + self._process.subprocesses[group.index].diagrams * helicities
            thread = len(self._pickers) % self._threads
            self._pickers[group] = self._copy_for_picks(expected * work < _WORTH_A_KERNEL, thread)

    def picks(self, source: Source, momenta: Array, alpha_s: Array, random: Array) -> dict[str, Array]:
        """A helicity, a diagram and a colour flow for each event, from three rows of random numbers."""
        evaluate = partial(_evaluate, self._pickers[source.group], source, momenta, alpha_s)
        outputs = ["helicity_values", "diagram", "colour"]
        picks = evaluate(outputs, random_diagram=random[1], random_colour=random[2])
        sizes = np.abs(picks["helicity_values"])
        picks["helicity"] = 1 + pick((sizes * self._helicity_weights.get(source, 1)).T, random[0])
        largest = (sizes / sizes.sum(axis=1, keepdims=True)).max(axis=0)
        if np.any((largest > 0) & (largest < _ROUNDING)):
            # In these helicities the diagrams cancel, and MadEvent leaves them out of the diagrams' shares.
            # The library cannot, so the shares in the event's own helicity come nearest.
            picks["diagram"] = evaluate(
                ["at_helicity", "diagram_at_helicity"],
                summed=False,
                helicity=picks["helicity"],
                random_diagram=random[1],
            )["diagram_at_helicity"]
            picks["colour"] = evaluate(outputs, channel=picks["diagram"], random_colour=random[2])["colour"]
        return picks
