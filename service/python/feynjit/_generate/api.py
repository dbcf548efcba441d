"""feynjit.generate"""

import importlib.metadata
import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._library import Error, InputError
from .._recipe import Location, Option

_MADSPACE = "0.2.1"
_OPTIONS_OF_THE_CARDS = {"bwcutoff", "small_width_treatment", "zero_t_channel_widths", "rest_frame"}


@dataclass(frozen=True, eq=False)
class Sample:
    cross_section: float
    """In pb."""
    error: float
    events: NDArray[Any] = field(repr=False)
    """Records of process, weight, scale, alpha_em, alpha_s, variations and particles. A particle has code,
    status, mothers, colours, momentum (E, px, py, pz), mass and helicity; unused ones have the status 0."""
    variations: tuple[tuple[float, float], ...]
    """The factors on muR and muF of each weight in an event's `variations`."""
    count: int
    repeated: int
    """How many events have the momenta of another, because that one's weight was above the maximum."""


def _require_madspace() -> None:
    try:
        found = importlib.metadata.version("madspace")
    except importlib.metadata.PackageNotFoundError:
        found = "none"
    if found != _MADSPACE:
        raise Error(
            f"generate needs madspace {_MADSPACE}, and found {found}; get it with "
            "pip install 'feynjit[generate]', or with scripts/build in a checkout"
        )


def _require_distinct(inputs: list[Location | None], outputs: list[Path | None]) -> None:
    taken = {os.path.realpath(each) for each in inputs if each is not None and os.path.isfile(each)}
    for output in filter(None, outputs):
        if os.path.realpath(output) in taken:
            raise InputError(f"{output}: the run reads or writes this file already; choose another name")
        taken.add(os.path.realpath(output))


def generate(
    card: Location,
    *,
    run_card: Location | None = None,
    param_card: Location | None = None,
    model: Location | None = None,
    model_path: Location | Iterable[Location] = (),
    energy: float | None = None,
    settings: Mapping[str, object] | None = None,
    nevents: int | None = None,
    seed: int | None = None,
    output: Location | None = None,
    save: Location | None = None,
    report: Location | None = None,
    keep_events: bool = True,
    progress: Callable[[str], None] = lambda text: None,
    **options: Option,
) -> Sample:
    """The cross section and unweighted events of a process, a card, or a folder that `save` has written.

    `energy` is that of both beams together. `settings` has entries of the run card and parameters of the
    model, and wins over the cards. `output` is a Les Houches file, and `report` an HTML page. Without
    `keep_events`, memory does not grow with their number. The options are those of `load`.
    """
    _require_madspace()
    from . import inputs, lhe
    from .card import Card
    from .files import folder_unless_empty, whole_file
    from .report import Report
    from .result import total
    from .run import Run
    from .saved import FILE_NAME, Saved

    if refused := options.keys() & _OPTIONS_OF_THE_CARDS:
        raise InputError(f"the option {min(refused)} does not apply: the cards decide on that")
    threads = int(str(options.setdefault("threads", len(os.sched_getaffinity(0)))))
    folders = [model_path] if isinstance(model_path, str | os.PathLike) else list(model_path)
    saved = Saved.read(Path(card)) if os.path.isdir(card) else None
    progress("reading the cards")
    if saved:
        if settings or any(each is not None for each in (run_card, param_card, model, energy, save)):
            raise InputError(
                f"{card}: a saved integration has its own cards and settings, and is saved already"
            )
        if seed is None:
            raise InputError(f"{card}: give each job that uses a saved integration a seed of its own")
        loaded, run = inputs.from_saved(saved, folders, options)
    else:
        loaded = Card(card, model, folders, options)
        run = inputs.from_cards(loaded, Path(card).parent, run_card, param_card, energy, settings or {})
    run.set("iseed", str(run["iseed"] or 1 if seed is None else seed), "the seed")
    if nevents is not None:
        run.set("nevents", str(nevents), "the number of events")

    paths = [
        None if each is None else Path(each) for each in (output, report, save and Path(save, FILE_NAME))
    ]
    _require_distinct([Path(card, FILE_NAME) if saved else card, run_card, param_card], paths)
    with ExitStack() as files, np.errstate(all="ignore"):
        if save is not None:
            files.enter_context(folder_unless_empty(Path(save)))
        # A path that cannot be written shows now, not after the work.
        write_events, write_report, write_saved = (
            files.enter_context(whole_file(path)) if path else None for path in paths
        )
        work = Run(loaded, run, threads, options.get("backend") in ("cuda", "hip"), progress)
        result = files.enter_context(work.sampled(saved))
        page, kept = Report(loaded, run), []
        if write_events:
            write_events(lhe.head(loaded, run, work.collider, result.parts, work.variations))
        for events in work.events(result.parts):
            if keep_events or not len(events):
                kept.append(events)
            if write_events and len(events):
                write_events(lhe.body(events))
            if write_report and len(events):
                page.add(events)
        if write_events:
            write_events(lhe.END)
        if write_report:
            write_report(page.page(result.parts))
        if write_saved:
            write_saved(result.text())
    return Sample(
        *total(result.parts), np.concatenate(kept), tuple(work.variations), run["nevents"], work.repeated
    )
