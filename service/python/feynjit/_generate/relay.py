"""Runs `sampler`, and answers the calls that service/hosts/umami/relay.cpp passes on from its threads."""

import json
import os
import pickle
import socket
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import numpy as np

from .._library import PREFIX, Error
from . import sampler
from .integrand import NO_TERM, Integrand

# madspace cannot adapt to a round in which every weight is zero.
_NEXT_TO_ZERO = 1e-100


def _answer(connection: socket.socket, integrands: list[Integrand]) -> None:
    with connection, connection.makefile("rb") as calls, np.errstate(all="ignore"), suppress(ConnectionError):
        while len(head := calls.read(16)) == 16:
            number, count = map(int, np.frombuffer(head, np.uint64))
            integrand = integrands[number]
            rows = np.empty((4 * len(integrand.channel.particles) + 1, count))
            if calls.readinto(rows.data) < rows.nbytes:
                return
            momenta = rows[:-1].reshape(4, len(integrand.channel.particles), count).transpose(1, 0, 2)
            weights, terms = integrand(momenta, rows[-1])
            terms[weights == 0] = NO_TERM
            connection.sendall(np.where(weights == 0, _NEXT_TO_ZERO, weights).tobytes() + terms.tobytes())


def _status(folder: Path) -> dict[str, Any]:
    try:
        return dict(json.loads((folder / "status.json").read_text())["process"])
    except (OSError, ValueError, KeyError):
        return {}


def run_sampler(
    job: sampler.Job, integrands: list[Integrand], folder: Path, watch: Callable[[dict[str, Any]], None]
) -> list[dict[str, Any]]:
    """Gives each channel's result, and leaves the events in `folder`. `watch` gets madspace's status."""
    ours, theirs = zip(*(socket.socketpair() for _ in range(job.threads)), strict=True)
    descriptors = [each.fileno() for each in theirs]
    environment = os.environ | {
        "FEYNJIT_RELAY": " ".join(map(str, descriptors)),
        "FEYNJIT_PREFIX": os.path.abspath(PREFIX),
        "PYTHONPATH": os.pathsep.join(map(os.path.abspath, [str(Path(__file__).parents[2]), *sys.path])),
        "OPENBLAS_NUM_THREADS": "1",
    }
    with ThreadPoolExecutor(job.threads) as threads, ExitStack() as stack:
        for each in theirs:
            stack.enter_context(each)
        answers = [threads.submit(_answer, each, integrands) for each in ours]
        (folder / "job").write_bytes(pickle.dumps(job))
        child = subprocess.Popen(
            [sys.executable, "-m", sampler.__name__],
            stdin=stack.enter_context(open(folder / "job", "rb")),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            cwd=folder,
            env=environment,
            pass_fds=descriptors,
            restore_signals=False,
        )
        stack.enter_context(child)
        stack.callback(child.kill)
        while True:
            with suppress(subprocess.TimeoutExpired):
                _, complaint = child.communicate(timeout=0.2)
                break
            watch(_status(folder))
    for answer in answers:
        answer.result()
    if child.returncode:
        reason = [f"status {child.returncode}", *complaint.decode(errors="replace").strip().splitlines()][-1]
        raise Error(
            f"madspace has failed ({reason}); it needs room for all events in {folder.parent} (TMPDIR)"
        )
    return list(json.loads((folder / "result.json").read_text()))
