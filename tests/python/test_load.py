"""bench/load: the server stands a short soak, and the soak can fail."""

import itertools
import json
import subprocess
import sys
from argparse import Namespace

import pytest
from serving import SOURCES

LOAD = SOURCES / "bench" / "load"
PROCESS = "u u~ > t t~ g"


def report_of(*arguments):
    done = subprocess.run([sys.executable, LOAD, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads(done.stdout)


def test_a_short_soak_has_no_wrong_or_lost_answer():
    # It ends while the memory is still warming up.
    report = report_of("soak", PROCESS, "--seconds", "3", "--rate", "500", "--growth", "200")
    assert (report["wrong"], report["lost"], report["failures"]) == (0, 0, [])
    assert (
        min(report[key] for key in ("same_bits", "tune", "regroup", "ask_wrongly", "drop_a_connection")) > 0
    )


def test_throughput_is_measured_on_the_library_s_bits(server):
    report = report_of("throughput", PROCESS, "--server", server.url, "--clients", "2", "--seconds", "0.1")
    assert report["answers"] >= 2 and report["answers_equal_to_rounding_only"] == 0
    assert report["ratio"] == pytest.approx(report["events_per_second"] / report["library_events_per_second"])


def test_the_soak_finds_a_flipped_bit_a_lost_answer_and_leaks(server, monkeypatch):
    monkeypatch.syspath_prepend(LOAD)
    import soak
    from client import Client
    from wire import Connection

    exchange, metrics, samples = Connection.exchange, Connection.metrics, itertools.count()

    def spoil(connection, message, status=200):
        body = exchange(connection, message, status)
        if message.startswith(b"PUT"):
            raise ConnectionResetError
        is_binary = b"/evaluate?" in message and status == 200
        return bytes([body[0] ^ 1]) + body[1:] if is_binary else body

    def leak(connection):
        count = next(samples)
        return metrics(connection) | {"resident_bytes": count << 20, "processes": count}

    monkeypatch.setattr(Connection, "exchange", spoil)
    monkeypatch.setattr(Connection, "metrics", leak)
    monkeypatch.setattr(Client, "tune", lambda *_: None)
    monkeypatch.setattr(soak, "_SECONDS_TO_TIDY", 0)
    options = Namespace(process=[PROCESS], backend="cpu", clients=1, rate=1, seconds=0.01, growth=8)
    report = soak.run(server.url, options)
    assert report["wrong"] > 0 and report["lost"] > 0
    for fault in ("in their bits", "ConnectionResetError", "the memory grew", "feynjit_processes was"):
        assert any(fault in failure for failure in report["failures"])
