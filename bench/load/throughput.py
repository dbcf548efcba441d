"""The rate of clients that each wait for one answer before they ask again, beside the library's."""

import json
import multiprocessing
import subprocess
import tempfile
import time
from argparse import Namespace
from concurrent.futures import ProcessPoolExecutor
from threading import Barrier
from typing import Any

import feynjit
import numpy as np
from reference import Arrays, binary_target, check, pack, rows, unpack
from wire import BINARY, PROGRAM, Connection, request

_WARM_UP_SECONDS = 0.5


def _run_client(
    url: str, message: bytes, expected: Arrays, seconds: float, start: Barrier
) -> tuple[float, list[float], int]:
    """Requests a second, the time of each, and the number of answers that agree to rounding only."""
    connection, bits = Connection(url), pack(expected)
    inexact = 0

    def ask_for(duration: float) -> list[float]:
        nonlocal inexact
        inexact = 0
        times = [time.perf_counter()]
        while times[-1] < times[0] + duration:
            if (body := connection.exchange(message)) != bits:
                check(unpack(body, expected), [expected], is_exact=False)
                inexact += 1
            times.append(time.perf_counter())
        return times

    start.wait()
    ask_for(min(seconds, _WARM_UP_SECONDS))
    waits = np.diff(ask_for(seconds))
    connection.close()
    return len(waits) / waits.sum(), list(waits), inexact


def _library_rates(options: Namespace, hardware: list[str]) -> dict[str, float]:
    batch = options.library_batch or options.clients * options.events
    with tempfile.NamedTemporaryFile("w") as card:
        print("generate", options.process, file=card, flush=True)
        command = [*PROGRAM, "bench", card.name, *hardware, "--quiet", "--json"]
        command += ["--batch", str(batch), "--seconds", str(options.seconds)]
        report = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    return {key: value for key, value in report.items() if key.startswith("events_per_second")}


def run(url: str, options: Namespace, hardware: list[str]) -> dict[str, Any]:
    connection = Connection(url)
    path = connection.load(options.process)
    kernel = connection.ask("POST", f"{path}/compile", {})["kernel"]
    with feynjit.load(options.process, backend=options.backend) as process:
        momenta, alpha_s = process.random_events(options.clients * options.events)
        events, results = {"momenta": momenta, "alpha_s": alpha_s}, process.evaluate(momenta, alpha_s)
    library = _library_rates(options, hardware)

    before = connection.metrics()
    # A process that has used a GPU must not fork.
    context = multiprocessing.get_context("spawn")
    with context.Manager() as manager, ProcessPoolExecutor(options.clients, context) as pool:
        start = manager.Barrier(options.clients, timeout=120)  # type: ignore[attr-defined]
        clients = []
        for first in range(0, len(momenta), options.events):
            own, expected = (rows(each, slice(first, first + options.events)) for each in (events, results))
            message = request("POST", binary_target(path, own, expected), pack(own), BINARY)
            clients.append(pool.submit(_run_client, url, message, expected, options.seconds, start))
        rates, waits, inexact = zip(*(client.result() for client in clients), strict=True)
    after = connection.metrics()
    connection.unload(path)

    evaluated, batches = (after[name] - before[name] for name in ("events_total", "batches_total"))
    rate, all_waits = sum(rates) * options.events, np.concatenate(waits)
    return {
        "kernel": kernel,
        "answers": len(all_waits),
        "answers_equal_to_rounding_only": sum(inexact),
        "requests_per_second": sum(rates),
        "median_wait_seconds": np.median(all_waits),
        "events_per_kernel_call": evaluated / batches,
        "events_per_second": rate,
        **{f"library_{key}": value for key, value in library.items()},
        **{key.replace("events_per_second", "ratio"): rate / value for key, value in library.items()},
        "failures": [],
    }
