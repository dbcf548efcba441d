"""What the server refuses, and that it goes on serving."""

import gzip
import http.client
import select
import signal
import socket
import subprocess
import time

import pytest
from serving import BINARY, JSON, PROGRAM, SOURCES, TOKEN, Server, handle_of, same_bits

MODELS = SOURCES / "tests/data/models"


@pytest.fixture(scope="module")
def small():
    limits = ["--max-body", 1, "--max-memory", 256, "--timeout", 1, "--model-path", MODELS]
    with Server(*limits) as running:
        yield running


@pytest.fixture
def path(small, top_pair, events):
    """A process that must still answer after the test."""
    loaded = small.load("g g > t t~")
    yield loaded
    assert same_bits(small.values(loaded, *events), top_pair(*events))


def head(target, *fields):
    lines = [f"POST {target} HTTP/1.1", "Host: localhost", "Content-Type: application/octet-stream", *fields]
    return "\r\n".join([*lines, "", ""]).encode()


def response_on(connection):
    response = http.client.HTTPResponse(connection)
    response.begin()
    return response.status, response.read()


def test_oversized_bodies(small, path):
    target, large = f"{path}/evaluate?events=1", bytes(1 << 20) + b"x"
    bomb = gzip.compress(bytes(1 << 26), 1)
    small.refuses("body_too_large", "over 1048576 bytes", "POST", target, large, BINARY)
    small.refuses(
        "body_too_large", "over 1048576 bytes", "POST", target, iter([large[:9], large[9:]]), BINARY
    )
    small.refuses(
        "body_too_large", "over 1048576 bytes", "POST", target, bomb, {**BINARY, "Content-Encoding": "gzip"}
    )
    small.refuses("body_too_large", "over 131072 bytes", "POST", target, large[: 1 << 18], JSON)
    with small.connect() as connection:
        connection.sendall(head(target, f"Content-Length: {1 << 60}"))
        assert response_on(connection)[0] == 413
    small.refuses("header_too_large", "header", "GET", "/v1/health", None, {"X-Filler": "x" * 20000})
    with small.connect() as connection:
        connection.sendall(head(target, "Transfer-Encoding: chunked") + b"1;" + b"x" * 40000)
        assert response_on(connection)[0] == 431
    small.refuses(
        "bad_request", "cut short", "POST", target, bomb[:99], {**BINARY, "Content-Encoding": "gzip"}
    )
    small.refuses("bad_type", "gzip", "POST", target, b"x", {**BINARY, "Content-Encoding": "br"})
    small.refuses(
        "bad_type", "application/json", "POST", target.partition("?")[0], "{}", {"Content-Type": "text/plain"}
    )


def test_oversized_answers(small, path):
    target = f"{path}/evaluate?events=4000&outputs=amplitudes"
    small.refuses("body_too_large", "the answer", "POST", target, bytes(4000 * 128), BINARY)
    small.refuses("body_too_large", "the answer", "GET", f"{path}/random-events?events=1e8")


def test_stalled_and_dripping_clients(small, path, events):
    request = head(f"{path}/evaluate?events=8", "Content-Length: 1024")
    silent, in_header, in_body, dripping, garbled = (small.connect() for _ in range(5))
    in_header.sendall(request[:30])
    in_body.sendall(request + bytes(100))
    dripping.sendall(request)
    garbled.sendall(b"\x16\x03\x01 not HTTP\r\n\r\n")
    # It would take 200 s to send the body, and never pauses for as long as the timeout.
    while not select.select([dripping], [], [], 0.2)[0]:
        dripping.sendall(b"x")
        small.values(path, *events)
    assert [response_on(each)[0] for each in (in_header, in_body, dripping, garbled)] == [408, 408, 408, 400]
    assert silent.recv(1) == b""


@pytest.mark.parametrize(
    "process, more, code, text",
    [
        ("g g > t t~ g g g g g g", {}, "process_too_large", "too large for this server"),
        (
            "g g > t t~ g g g g",
            {"options": {"diagrams_per_group": 1}},
            "process_too_large",
            "too large for this server",
        ),
        ("p p > j j j j j j j j j", {}, "bad_request", "'p p > j j j j j j j j j'"),
        ("p p > j j j", {"options": {"orders": 1}}, "bad_request", "'1' is not one of on|off"),
        ("g g > t t~\n#" + "x" * 70000, {}, "process_too_large", "a card may have"),
        ("g g > t t~", {"options": {"threads": 4096}}, "bad_request", "the server's own"),
        ("g g > t t~", {"options": {"server": "unix:/nowhere"}}, "bad_request", "the server's own"),
        ("g g > t t~", {"options": {"model_path": "/"}}, "bad_request", "no option 'model_path'"),
        ("g g > t t~", {"options": {"colour-sum": "kernel"}}, "bad_request", "'_' for '-'"),
        ("g g > t t~", {"options": {"cpu_arch": "x86-64"}}, "bad_request", "the server's own"),
        ("g g > t t~", {"param_card": "/etc/hostname"}, "bad_request", "param_card"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_absurd_loads(small, path, process, more, code, text):
    small.refuses(code, text, "POST", "/v1/processes", {"process": process, **more})


def test_absurd_schedules(server):
    path = server.load("g g > t t~ g g")
    server.refuses("process_too_large", "unrolls", "PUT", f"{path}/schedule", {"unroll": "on"})
    assert server.ask("GET", f"{path}/schedule")["unroll"] == "auto"
    path = server.load("g g > t t~ g g", options={"unroll": "on"})
    for method, route in [("GET", ""), ("GET", "/emit"), ("POST", "/compile")]:
        server.refuses("process_too_large", "unrolls", method, path + route)


def test_a_card_names_no_path(small):
    assert "scalars" in [model["name"] for model in small.ask("GET", "/v1/models")["models"]]
    small.refuses("bad_request", "no process", "POST", "/v1/processes", {"card": "import model scalars"})
    for model in [MODELS / "scalars", "../models/scalars", "./scalars", "..", "sm-../x", "scalars\\\n/"]:
        for card in [
            f"import model {model}",
            f"generate g g > g g; IMPORT  Model --modelname {model}",
            f"ADD Model {model}",
        ]:
            small.refuses("bad_request", "not by a path", "POST", "/v1/processes", {"card": card})


def test_idle_kernels_make_room(small, path, top_pair, events):
    paths = [small.load("g g > t t~", parameters={"WT": 1 + k}) for k in range(14)]
    first = [small.values(each, *events) for each in paths][0]
    assert small.metric("kernels") < len(paths)
    assert small.metric("kernel_bytes") <= 192 << 20
    assert same_bits(small.values(paths[0], *events), first)


def test_full_tables_and_queues():
    limits = ["--max-processes", 1, "--max-connections", 3, "--timeout", 600]
    with Server(*limits) as server:
        path = server.load("g g > t t~")
        refusal = server.refuses("busy", "--max-processes", "POST", "/v1/processes", {"process": "g g > g g"})
        assert refusal.headers["Retry-After"] == "1"
        server.ask("DELETE", handle_of(path))

        # Those that only stall lose their places in the end.
        stalled = [server.connect() for _ in range(4)]
        while server.send("GET", "/v1/health").status == 503:
            time.sleep(0.1)
        assert select.select(stalled, [], [], 0)[0]
        assert "all 3 connections are in use" in server.log()
        for connection in stalled:
            connection.close()


def test_the_memory_for_requests(top_pair, events):
    with Server("--max-memory", 128, "--timeout", 600) as server:
        path, size = server.load("g g > t t~"), server.ask("GET", "/v1/health")["max_body_bytes"]
        assert size == 5 << 20
        unfinished = [server.connect() for _ in range(6)]
        for connection in unfinished:
            connection.sendall(head(f"{path}/evaluate?events=1", f"Content-Length: {size}") + bytes(size - 1))
        while server.metric("request_bytes") < 6 * (size - 1):
            time.sleep(0.01)
        server.refuses(
            "full", "memory for requests", "POST", f"{path}/evaluate?events=1", bytes(size), BINARY
        )
        assert same_bits(server.values(path, *events), top_pair(*events))
        for connection in unfinished:
            connection.close()


def test_foreign_hosts_and_origins(small):
    for headers in [
        {"Host": "example.org"},
        {"Host": "localhost.example.org:80"},
        {"Host": "example.org@localhost"},
        {"Host": "localhost:1:2"},
        {"Origin": "http://example.org"},
        {"Origin": "null"},
        {"Host": "localhost:1", "Origin": "http://localhost:2"},
        {"Sec-Fetch-Site": "cross-site"},
    ]:
        small.refuses("foreign_site", "", "GET", "/v1/models", None, headers)
    assert (
        small.send("GET", "/v1/models", None, {"Host": "[::1]:9", "Origin": "http://[::1]:9"}).status == 200
    )


def test_tokens(tmp_path):
    result = subprocess.run(
        [PROGRAM, "serve", "--host", "0.0.0.0", "--port", "0"], capture_output=True, timeout=60
    )
    assert result.returncode == 2 and b"a token is needed" in result.stderr
    (tmp_path / "token").write_text(TOKEN + "\n")
    with Server("--token-file", tmp_path / "token", "--allow-host", "gpu1", "-v") as server:
        for wrong in ["", TOKEN, f"Bearer {TOKEN[:-1]}", f"Bearer {TOKEN}{TOKEN}", f"Bearer {TOKEN.upper()}"]:
            server.refuses("bad_token", "token", "GET", "/metrics", None, {"Authorization": wrong})
        assert (
            server.send("GET", "/metrics", None, {"Authorization": f"Bearer {TOKEN}", "Host": "gpu1"}).status
            == 200
        )
        assert server.ask("GET", "/v1/health")["status"] == "ok"
        assert TOKEN not in server.log()


def test_no_client_forges_a_line_of_the_log(small):
    small.refuses("bad_request", "no member", "POST", "/v1/processes", {"x\nforged\x1b[2J": 1})
    assert "x\\x0aforged\\x1b[2J" in small.log()


def test_requests_may_follow_each_other_at_once(small):
    with small.connect() as connection:
        request = b"%s /v1/health HTTP/1.1\r\nHost: localhost\r\n%s\r\n"
        connection.sendall(request % (b"HEAD", b"") + request % (b"GET", b"Connection: close\r\n"))
        first, second, body = connection.makefile("rb").read().split(b"\r\n\r\n")
    for header in (first, second):
        assert header.startswith(b"HTTP/1.1 200 OK\r\n") and b"Content-Length: %d\r\n" % len(body) in header


def test_a_socket_replaces_only_a_dead_one(tmp_path):
    place, other = tmp_path / "socket", tmp_path / "file"
    other.write_text("kept")
    with socket.socket(socket.AF_UNIX) as dead:
        dead.bind(str(place))
    with Server("--socket", place) as server:
        for taken in (place, other):
            result = subprocess.run([PROGRAM, "serve", "--socket", taken], capture_output=True, timeout=60)
            assert result.returncode == 1 and b"cannot listen" in result.stderr
        assert server.ask("GET", "/v1/health")["status"] == "ok" and other.read_text() == "kept"


def test_a_second_signal_ends_the_server_at_once():
    server = Server("--timeout", 600)
    with server.process, server.connect() as busy:
        busy.sendall(head("/v1/processes", "Content-Length: 9", "Expect: 100-continue"))
        assert busy.recv(100).startswith(b"HTTP/1.1 100")
        server.process.terminate()
        while "stopping" not in server.log():
            time.sleep(0.01)
        server.process.terminate()
        assert server.process.wait(120) == -signal.SIGTERM


def test_sigterm_finishes_what_was_accepted(top_pair, events):
    body = events[0].tobytes()
    with Server("--timeout", 600) as server, server.connect() as idle, server.connect() as busy:
        target = server.load("g g > t t~") + "/evaluate?events=700"
        busy.sendall(head(target, f"Content-Length: {len(body)}", "Expect: 100-continue"))
        assert busy.recv(100).startswith(b"HTTP/1.1 100")
        server.process.terminate()
        assert idle.recv(1) == b""
        busy.sendall(body)
        assert response_on(busy) == (200, top_pair(events[0]).tobytes())
        busy.close()
        assert server.process.wait(120) == 0
