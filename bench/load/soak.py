"""Many clients do all sorts of things at once, and every answer is checked."""

import itertools
import time
from argparse import Namespace
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from typing import Any

import numpy as np
from cases import PROCESSES, Case
from client import WEIGHTS, Client
from wire import Connection

_MIB = 1 << 20
_SAMPLES, _SECONDS_BETWEEN_TUNINGS, _SECONDS_TO_TIDY = 120, 20, 30


def _act(client: Client, cases: list[Case], rate: float, end: Event) -> None:
    while not end.wait(client.random.expovariate(rate)):
        client.do(
            client.random.choices(list(WEIGHTS), list(WEIGHTS.values()))[0], client.random.choice(cases)
        )


def _retune(client: Client, cases: list[Case], end: Event) -> None:
    for case in itertools.cycle(cases):
        client.do(Client.tune, case)
        if end.wait(_SECONDS_BETWEEN_TUNINGS):
            return


def _sample_memory(connection: Connection, seconds: float) -> list[float]:
    start, samples = time.monotonic(), []
    for number in range(1, _SAMPLES + 1):
        time.sleep(max(0, start + seconds * number / _SAMPLES - time.monotonic()))
        samples.append(connection.metrics()["resident_bytes"] / _MIB)
    return samples


def _leftovers(connection: Connection, before: dict[str, float]) -> list[str]:
    """What the server still holds for clients that have gone."""
    deadline = time.monotonic() + _SECONDS_TO_TIDY
    while True:
        now = connection.metrics()
        names = [name for name in ("processes", "connections", "request_bytes") if now[name] > before[name]]
        if not names or time.monotonic() > deadline:
            return [f"feynjit_{name} was {before[name]:.0f}, and is now {now[name]:.0f}" for name in names]
        time.sleep(0.1)


def run(url: str, options: Namespace) -> dict[str, Any]:
    connection = Connection(url)
    before = connection.metrics()
    cases = [Case(connection, process, options.backend) for process in options.process or PROCESSES]
    steward, *clients = (Client(url, number) for number in range(options.clients + 1))
    # So that even the shortest run does everything.
    for case, action in itertools.product(cases, WEIGHTS):
        steward.do(action, case)

    end = Event()
    with ThreadPoolExecutor(options.clients + 1) as pool:
        tasks = [pool.submit(_act, client, cases, options.rate / options.clients, end) for client in clients]
        tasks.append(pool.submit(_retune, steward, cases, end))
        try:
            memory = _sample_memory(connection, options.seconds)
        finally:
            end.set()
    for task in tasks:
        task.result()

    counts, failures = Counter(wrong=0, lost=0), []
    for client in (steward, *clients):
        client.close()
        counts.update(client.counts)
        failures += client.complaints
    for case in cases:
        case.unload(connection)
    # The first quarter fills the caches of the server and of its allocator.
    quarters = np.median(np.reshape(memory, (4, -1)), axis=1)
    growth = quarters[3] - quarters[1]
    failures = failures[:20] + _leftovers(connection, before)
    if growth > options.growth:
        failures.append(f"the memory grew by {growth:.1f} MiB from the second quarter to the last")
    return {
        **dict(sorted(counts.items())),
        "merged_requests": round(
            connection.metrics()["merged_requests_total"] - before["merged_requests_total"]
        ),
        "median_mib_by_quarter": [round(median, 1) for median in quarters],
        "peak_mib": round(max(memory), 1),
        "failures": failures,
    }
