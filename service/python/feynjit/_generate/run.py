"""The steps of a run."""

import math
import tempfile
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from .._library import InputError, InputWarning
from . import lhe, mapping
from .card import Card
from .channels import Channels
from .collider import Collider
from .equal_weights import EqualWeights, events_needed
from .events import Completer
from .groups import find_groups
from .integrand import Integrand
from .kinematics import Array
from .matrix_elements import MatrixElements
from .probe import probe
from .relay import run_sampler
from .result import Part, total, with_error
from .run_card import RunCard
from .sampler import Job
from .saved import Saved
from .scales import variations_of

# Every channel that lacks an event gets a whole batch, so larger ones would be wasted where there are many.
_CPU_BATCH, _GPU_BATCH, _GPU_CALLERS = 4000, 8000, 2
# With fewer, the sampling's own cross section can be more than 0.25% too low.
_EVENTS_OF_A_CHANNEL = 50


class Run:
    def __init__(
        self, card: Card, run: RunCard, threads: int, is_on_gpu: bool, progress: Callable[[str], None]
    ) -> None:
        run.check()
        card.read_particles()
        card.process.set_options(bwcutoff=run["bwcutoff"], allow_large_alpha_s=True)
        self._card, self._run, self._threads, self._progress = card, run, threads, progress
        self._batch = _GPU_BATCH if is_on_gpu else _CPU_BATCH
        self.collider = Collider(run, card)
        self.variations = variations_of(
            run, self.collider.densities.members if self.collider.densities else 1
        )
        progress("finding the channels")
        self._channels = Channels(card, find_groups(card, run), self.collider.is_symmetric)
        progress("compiling")
        callers = min(threads, _GPU_CALLERS) if is_on_gpu else threads
        sources = list(dict.fromkeys(term.source for term in self._channels.terms))
        self._elements = MatrixElements(card.process, self.collider, sources, callers, threads)

    @contextmanager
    def sampled(self, saved: Saved | None) -> Iterator[Saved]:
        """Integrates, or uses the grids of `saved`. Within the block, `events` can be read."""
        # A job must not repeat the events of the run that it stems from, whatever its seed.
        self._random = np.random.default_rng([self._run["iseed"], bool(saved)])
        integrands = [
            Integrand(channel, variant, self._channels, self.collider, self._elements)
            for channel in self._channels.all
            for variant in range(len(mapping.topologies(channel.shape)))
        ]
        shares = probe(integrands, self._channels, self.collider)
        integrands = list(shares)
        if saved and [part.name for part in saved.parts] != [each.channel.name for each in integrands]:
            raise InputError("the saved channels are not those of the model that is here; integrate again")
        events = events_needed(self._run["nevents"] or 10_000)
        job = Job(
            [(each.channel.shape, each.variant, share) for each, share in shares.items()],
            self.collider.energy,
            bool(self.collider.densities),
            events,
            int(self._random.integers(1, 1 << 63)),
            self._threads,
            self._batch,
            saved.grids if saved else None,
            not saved and events < _EVENTS_OF_A_CHANNEL * len(integrands),
            [each.channel.tag for each in integrands],
        )

        def watch(status: dict[str, Any]) -> None:
            text = f"{sum(each.counted for each in integrands):,} points in {len(integrands)} channels"
            if status.get("mean") and status.get("error"):
                done = min(status["count_unweighted"] / job.events, 1)
                text = f"{with_error(status['mean'], status['error'])}, {done:.0%} of the events, {text}"
            self._progress(text)

        with tempfile.TemporaryDirectory(prefix="feynjit-") as folder:
            results = run_sampler(job, integrands, Path(folder), watch)
            self._sample = EqualWeights(Path(folder, "events.npy"))
            parts = [
                Part(
                    each.channel.name,
                    each.channel.tag,
                    *(result[key] for key in ("mean", "error", "mean_abs", "count")),
                )
                for each, result in zip(integrands, results, strict=True)
            ]
            _check_convergence(parts, integrands)
            cards = self._card.text, self._card.process.param_card, self._run.text()
            yield saved or Saved(*cards, self._card.model_path, parts, [result["grid"] for result in results])

    def events(self, parts: list[Part]) -> Iterator[Array]:
        """In chunks, of which there is at least one."""
        complete = Completer(
            self._card,
            self._run,
            self._channels,
            self.collider,
            self._elements,
            self.variations,
            self._random,
        )
        count, done, weight = self._run["nevents"], 0, lhe.weight_of(self._run, parts)
        yield np.zeros(0, complete.type)
        for signs, terms, momenta in self._sample.take(count, self._random):
            self._progress(f"{with_error(*total(parts))}, {done:,} of {count:,} events are written")
            yield complete(signs * weight, terms, momenta, self._threads)
            done += len(signs)

    @property
    def repeated(self) -> int:
        return self._sample.repeated


def _check_convergence(parts: list[Part], integrands: list[Integrand]) -> None:
    size, error = sum(part.magnitude for part in parts), total(parts)[1]
    worst = max(parts, key=lambda part: part.error)
    if not math.isfinite(size) or error > 0.2 * size:
        raise InputError(
            f"the cross section does not converge in {worst.name}; it may diverge for want of a cut"
        )
    lost, counted = sum(each.lost for each in integrands), sum(each.counted for each in integrands)
    if lost > 1e-3 * counted:
        warnings.warn(
            f"{lost / counted:.1%} of the points had no finite value, and count as zero", InputWarning, 2
        )
