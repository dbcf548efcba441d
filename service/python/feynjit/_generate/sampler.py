"""The program in which madspace integrates and unweights. `relay` starts it, and weighs its points.

It is a process of its own because madspace holds Python's lock throughout a run, and hangs after a fault.
"""

import json
import pickle
import resource
import sys
from dataclasses import dataclass
from pathlib import Path
from tokenize import TokenError
from typing import Any

import madspace as ms
import numpy as np

from .._library import PREFIX
from .channels import Shape
from .mapping import mapping

_VEGAS_BINS = 64
# Of a second integration: its points over those of the first, and how many pass in the least channel.
_SHARE_ANEW, _LEAST_ANEW = 1 / 3, 50


@dataclass
class Job:
    channels: list[tuple[Shape, int, float]]
    """Each with its variant, and the share of its points that pass the cuts at first."""
    energy: float
    has_densities: bool
    events: int
    seed: int
    threads: int
    batch: int
    grids: list[Any] | None
    """Those of an earlier run, which then stay as they are."""
    integrates_anew: bool
    processes: list[int]
    """Each channel's number in the event file's <init> block."""


def _config(job: Job, share: float = 0.4) -> Any:
    config = ms.GeneratorConfig()
    config.target_count = job.events
    config.cpu_batch_size = job.batch
    config.start_batch_size = int(np.clip(400 / share, 500, 100_000))
    # Rounds double up to this. After the first, many more points pass, and each of those costs a value.
    config.max_batch_size = int(np.clip(100 / share, 32_000, 800_000))
    config.vegas_damping = 0.7
    config.optimization_patience = 1
    config.optimization_threshold = 0.9
    config.survey_min_iters = 3
    config.survey_max_iters = 3
    # The summed weight of the events above the maximum. They are repeated, not truncated.
    config.max_overweight_truncation = 0.02
    # madspace would give up on a channel in which few points pass.
    config.cut_efficiency_threshold = 0
    config.combine_thread_count = 1
    config.verbosity = "silent"
    return config


def _integrand(job: Job, number: int, context: Any, coupling: Any) -> Any:
    """Scales, densities and channel weights are all in the value that the relay brings."""
    shape, variant, _ = job.channels[number]
    legs, space = len(shape.masses), mapping(shape, variant, job.energy, job.has_densities)
    relay = context.load_matrix_element(str(PREFIX / "lib" / "libfeynjit_relay.so"), f"{number} {legs}")
    keys = ms.Integrand.matrix_element_inputs, ms.Integrand.matrix_element_outputs
    element = ms.MatrixElement(relay.index(), legs, *keys, 1, True)
    vegas = ms.VegasMapping(space.random_dim(), _VEGAS_BINS, str(number))
    vegas.initialize_globals(context)
    return ms.Integrand(
        space,
        [ms.DifferentialCrossSection(element, job.energy, None, ms.CachedScale())],
        adaptive_map=vegas,
        running_coupling=coupling,
        energy_scale=ms.EnergyScale(legs, 2.0),
        channel_indices=[0],
    )


def _integrate_anew(job: Job, channels: list[Any], statuses: list[Any], context: Any) -> list[Any]:
    """With numbers of points that are fixed beforehand, so that the cross section has no bias.

    While events are made, a channel stops early unless it has met a large weight, and is then too low.
    """

    def points_per_picobarn(some: list[Any]) -> float:
        size = sum(each.mean_abs for each in some) or np.inf
        return float(_SHARE_ANEW * sum(each.count for each in some) / size)

    # Each process has a cross section of its own in the file, so a small one needs points too.
    own: dict[int, list[Any]] = {}
    for process, status in zip(job.processes, statuses, strict=True):
        own.setdefault(process, []).append(status)
    points = {key: max(map(points_per_picobarn, (statuses, some))) for key, some in own.items()}
    config = _config(job)
    config.survey_min_iters = config.survey_max_iters = 1
    for number, status in enumerate(statuses):
        least = _LEAST_ANEW * status.count / max(status.count_after_cuts, 1)
        count = round(max(points[job.processes[number]] * status.mean_abs, least))
        config.start_batch_size = config.max_batch_size = count
        channels[number].save("channel.json")
        files = f"unused_events{number}.npy", f"unused_weights{number}.npy"
        channels[number] = ms.ChannelEventGenerator.load("channel.json", [context], *files, config)
    generator = ms.EventGenerator([context], channels, job.seed, None, config)
    generator.survey(1)
    return list(generator.channel_status())


def run(job: Job) -> None:
    """Works in the current folder, and leaves events.npy and result.json there."""
    context = ms.Context(job.threads)
    Path("unused.info").write_text("AlphaS_Qs: [1, 2, 3, 4]\nAlphaS_Vals: [0.1, 0.1, 0.1, 0.1]\n")
    unused = ms.AlphaSGrid("unused.info")
    unused.initialize_globals(context)
    channels, grid_names = [], []
    for number, (_, _, share) in enumerate(job.channels):
        integrand = _integrand(job, number, context, ms.RunningCoupling(unused))
        grid_names.append(integrand.vegas_grid_name())
        rest = f"events{number}.npy", f"weights{number}.npy", _config(job, share)
        channels.append(ms.ChannelEventGenerator([context], integrand, *rest, 0, str(number), None))
        if job.grids:
            # A channel that was loaded adapts no more.
            channels.pop().save("channel.json")
            channels.append(ms.ChannelEventGenerator.load("channel.json", [context], *rest))
    if job.grids:
        Path("grids").mkdir()
        for name, grid in zip(grid_names, job.grids, strict=True):
            context.delete_global(name)
            np.save(f"grids/{name}.npy", np.asfortranarray([grid]))
        context.load_globals("grids")

    generator = ms.EventGenerator(
        [context], channels, job.seed, ms.StatusFile("status.json", 0.3), _config(job)
    )
    generator.survey()
    generator.generate()
    generator.combine_to_compact_npy("events.npy")
    statuses = generator.channel_status()
    del generator
    if job.integrates_anew and 0 < sum(each.mean_abs for each in statuses) < np.inf:
        statuses = _integrate_anew(job, channels, statuses, context)
    results = [
        {
            **{key: getattr(status, key) for key in ("mean", "error", "mean_abs", "count")},
            "grid": context.get_global(name).numpy()[0].tolist(),
        }
        for status, name in zip(statuses, grid_names, strict=True)
    ]
    Path("result.json").write_text(json.dumps(results))


if __name__ == "__main__":
    # Each channel keeps two files open.
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    run(pickle.load(sys.stdin.buffer))
    # madspace takes no notice of a failed write, but then it does not finish the file's header.
    for file in Path().glob("*.npy"):
        try:
            np.load(file, mmap_mode="r")
        except (ValueError, EOFError, SyntaxError, TokenError):
            sys.exit(f"{file} is cut short")
