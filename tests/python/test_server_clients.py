"""What one client can do to another's handle, and what becomes of the requests of one that has left."""

import contextlib
import http.client
import json
import os
import signal
import socket

import feynjit
import pytest
from serving import JSON, TOKEN, Server, handle_of, same_bits

WIDER = {"parameters": {"WT": 3}}
CHANGES = [
    ("PATCH", "/parameters", WIDER),
    ("PUT", "/subprocesses/0/schedule", {"diagrams_per_group": 1}),
    ("PUT", "/subprocesses/0/numbering", None),
]
TUNING = ("POST", "/subprocesses/0/tuning", {"seconds": 0.1})
ENDINGS = [("DELETE", "/subprocesses/0/tuning", None), ("DELETE", "", None)]


def shared(server, own):
    return "/v1/processes/" + server.ask("GET", own)["shared_id"]


def test_only_the_maker_changes_or_closes_a_handle(top_pair, events):
    with Server("-v") as server:
        own = handle_of(server.load("g g > t t~"))
        listing = server.send("GET", "/v1/processes").data
        (entry,) = json.loads(listing)["processes"]
        listed = f"/v1/processes/{entry['id']}"
        assert listed == shared(server, own)
        for method, route, body in [*CHANGES, TUNING, *ENDINGS]:
            server.refuses("not_yours", "the id that the load gave", method, listed + route, body)
        server.refuses("no_process", "load it again", "DELETE", own[:-1] + "x")
        for handle in (own, listed):
            assert same_bits(server.values(f"{handle}/subprocesses/0", *events), top_pair(*events))

        server.refuses("no_route", "", "GET", f"{own}/nothing")
        seen = listing + server.send("GET", listed).data + server.send("GET", "/metrics").data
        assert own.removeprefix(listed)[:12] not in seen.decode() + server.log()
        server.ask("DELETE", own)
        server.refuses("no_process", "load it again", "GET", listed)


@pytest.mark.parametrize("method, route, body", CHANGES)
def test_a_change_is_noticed_by_those_who_share_the_handle(server, events, method, route, body):
    own = handle_of(server.load("g g > t t~"))
    before = shared(server, own)
    server.ask(method, own + route, body or server.ask("GET", own + route))

    evaluate, batch = "/subprocesses/0/evaluate", {"momenta": events[0][:2].tolist()}
    server.refuses("changed", "revision 1, and not 0", "POST", before + evaluate, batch)
    server.refuses("changed", "revision 1, and not 0", "GET", f"{before}/parameters")
    server.refuses("changed", "revision 1", "POST", own + evaluate, batch, {"Feynjit-Revision": "0"})
    server.refuses("changed", "revision 1", "POST", before + evaluate, batch, {"Feynjit-Revision": "1"})
    now = server.send("POST", own + evaluate, batch, {"Feynjit-Revision": "1"})
    assert (now.status, now.headers["Feynjit-Revision"]) == (200, "1")
    assert server.send("POST", shared(server, own) + evaluate, batch).data == now.data


def test_a_refused_change_is_no_change(server):
    own = handle_of(server.load("g g > t t~"))
    before = shared(server, own)
    server.refuses("bad_request", "nothing", "PATCH", f"{own}/parameters", {"parameters": {"nothing": 1}})
    assert server.ask("GET", before)["revision"] == 0


def test_the_token_closes_any_handle_and_changes_none(monkeypatch, events):
    monkeypatch.setenv("FEYNJIT_TOKEN", TOKEN)
    with Server(token=TOKEN) as server:
        process = feynjit.load("g g > t t~", backend="remote", server=server.url)
        process.set_parameters(WT=2.5)
        expected = process(*events)
        (entry,) = server.ask("GET", "/v1/processes")["processes"]
        listed = f"/v1/processes/{entry['id']}"
        for method, route, body in [*CHANGES, TUNING]:
            server.refuses("not_yours", "", method, listed + route, body)
        server.ask("DELETE", listed)
        assert server.metric("processes") == 0
        assert same_bits(process(*events), expected)


@contextlib.contextmanager
def paused(server):
    """So that a client has sent everything, and left, before the server looks."""
    server.process.send_signal(signal.SIGSTOP)
    os.waitpid(server.process.pid, os.WUNTRACED)
    try:
        yield
    finally:
        server.process.send_signal(signal.SIGCONT)


def begin(server, method, target, body):
    connection = http.client.HTTPConnection("localhost")
    connection.sock = server.connect()
    connection.request(method, target, json.dumps(body), JSON)
    return connection


@pytest.fixture(params=["tcp", "unix"])
def place(request, tmp_path):
    return ["--socket", tmp_path / "socket"] if request.param == "unix" else []


def test_no_work_begins_for_a_client_that_has_left(place, events):
    with Server(*place) as server:
        path = server.load("g g > t t~")
        with paused(server):
            for request in [
                ("POST", "/v1/processes", {"process": "g g > g g"}),
                ("POST", f"{path}/compile", {}),
                ("POST", f"{path}/evaluate", {"momenta": events[0][:1].tolist()}),
                ("PUT", f"{path}/schedule", {"diagrams_per_group": 1}),
                ("POST", f"{path}/tuning", {"seconds": 600}),
            ]:
                begin(server, *request).close()
        # Connections are taken in their order, and the server finishes those that it has taken.
        server.ask("GET", "/v1/health")
    log = server.log()
    assert log.count("loaded") == 1 and "compiled g g" not in log and "tuning" not in log


def test_a_client_that_has_only_closed_its_sending_side_is_answered(place):
    with Server(*place) as server:
        with paused(server):
            connection = begin(server, "POST", "/v1/processes", {"process": "g g > g g"})
            connection.sock.shutdown(socket.SHUT_WR)
        response = connection.getresponse()
        assert response.status == 201 and json.load(response)["lines"] == ["g g > g g"]
        connection.close()
