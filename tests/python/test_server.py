"""The server's routes, against the library."""

import contextlib
import gzip
import json
import os
import re
import time
from concurrent.futures import ThreadPoolExecutor

import feynjit
import numpy as np
import pytest
from serving import BINARY, MISTAKES, SOURCES, STATUS_OF, Server, handle_of, same_bits

OUTPUTS = (
    "values status orders errors weighted at_helicity helicity colour diagram shares "
    "helicity_values amplitudes"
)


@pytest.fixture
def time_sharing():
    """Under a real-time policy, a thread that computes lets no other request in. Servers inherit this."""
    policy, priority = os.sched_getscheduler(0), os.sched_getparam(0)
    if priority.sched_priority > 0:
        os.sched_setscheduler(0, os.SCHED_OTHER, os.sched_param(0))
    yield
    with contextlib.suppress(PermissionError):
        os.sched_setscheduler(0, policy, priority)


def test_binary_values_have_the_librarys_bits(server, top_pair, events):
    path = server.load("g g > t t~")
    assert same_bits(server.values(path, *events), top_pair(*events))

    body = events[0].tobytes()
    packed = {**BINARY, "Content-Encoding": "gzip"}
    chunks = [body[start : start + 1001] for start in range(0, len(body), 1001)]
    for sent, headers in [
        (iter(chunks), BINARY),
        (gzip.compress(body), packed),
        (map(gzip.compress, chunks), packed),
    ]:
        response = server.send("POST", f"{path}/evaluate?events=700", sent, headers)
        assert response.data == top_pair(events[0]).tobytes()


def test_every_output_in_both_forms(server, events):
    momenta, alpha_s = (array[:13] for array in events)
    numbers = np.linspace(0, 1, 13)
    inputs = {
        "channel": np.arange(13, dtype=np.int32) % 5,  # 4 is none of the diagrams
        "alpha_s": alpha_s,
        "colour_channel": np.arange(13, dtype=np.int32) % 2,
        "helicity": np.arange(1, 14, dtype=np.int32),
        "random_helicity": numbers,
        "random_colour": numbers**2,
        "random_diagram": 1 - numbers,
    }
    names = OUTPUTS.split()
    expected = feynjit.load("g g > t t~", orders=True).evaluate(momenta, outputs=names, **inputs)
    assert set(expected["status"]) == {0, 3}
    path = server.load("g g > t t~", options={"orders": True}) + "/evaluate"

    def body_of(arrays):
        return b"".join(array.tobytes() + bytes(-array.nbytes % 8) for array in arrays)

    query = f"?events=13&inputs={','.join(inputs)}&outputs={','.join(names)}"
    response = server.send("POST", path + query, body_of([momenta, *inputs.values()]), BINARY)
    assert response.data == body_of(expected[name] for name in names)
    assert response.headers["Feynjit-Widths"] == "1,1,1,1,1,1,1,1,1,3,16,64"

    lists = {name: array.tolist() for name, array in inputs.items()}
    answer = server.ask("POST", path, {"momenta": momenta.tolist(), "outputs": names, **lists})
    expected["amplitudes"] = expected["amplitudes"].view(float).reshape(13, -1)
    for name in names:
        np.testing.assert_array_equal(np.array(answer[name], expected[name].dtype), expected[name], name)


@pytest.mark.parametrize(
    "names",
    [["at_helicity"], ["sampled_helicity"], ["values", "sampled", "at_helicity", "shares_at_helicity"]],
)
def test_outputs_of_one_helicity(server, top_pair, events, names):
    momenta, inputs = events[0][:3], {"helicity": [3, 8, 16], "random_helicity": [0.1, 0.5, 1.0]}
    expected = top_pair.evaluate(momenta, outputs=[*names, "sampled"], summed=False, **inputs)
    request = {"momenta": momenta.tolist(), "outputs": names, **inputs}
    answer = server.ask("POST", server.load("g g > t t~") + "/evaluate", request)
    assert answer == {name: expected[name].tolist() for name in names}


def test_random_events_can_be_sent_back(server, top_pair):
    path = server.load("g g > t t~")
    drawn = server.ask("GET", f"{path}/random-events?events=3&seed=7&first=2&energy=900")
    events = top_pair.random_events(3, seed=7, first=2, energy=900)
    assert same_bits(drawn["momenta"], events[0])
    drawn["momenta"][1][0][0] = None
    values = top_pair(*events)
    answer = server.ask("POST", f"{path}/evaluate", drawn)
    assert answer == {"values": [values[0], None, values[2]], "status": [0, 1, 0]}
    for body in [{"momenta": []}, {"momenta": [], "alpha_s": None, "outputs": None}]:
        assert server.ask("POST", f"{path}/evaluate", body) == {"values": [], "status": []}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_every_event_of_every_client_is_inspected(server, top_pair, events, mistake):
    spoil, cause = MISTAKES[mistake]
    path = server.load("g g > t t~") + "/evaluate"
    momenta = events[0][:3].copy()
    good = top_pair(momenta).tolist()
    assert server.ask("POST", path, {"momenta": momenta.tolist()})["values"] == good
    momenta[1] = spoil(momenta[1])

    response = server.send("POST", path, {"momenta": momenta.tolist()})
    assert json.loads(response.data) == {"values": [good[0], None, good[2]], "status": [0, 6, 0]}
    warning = response.headers["Feynjit-Warning"]
    assert warning.startswith("event 2: ") and cause in warning
    answer = server.ask("POST", path, {"momenta": momenta.tolist(), "outputs": ["status", "helicity_values"]})
    assert answer["status"] == [0, 6, 0] and set(answer["helicity_values"][1]) == {None}
    response = server.send("POST", f"{path}?events=3&outputs=status,values", momenta.tobytes(), BINARY)
    assert response.data[:3] == bytes([0, 6, 0]) and np.isnan(np.frombuffer(response.data)[2])

    # Without a status, nothing else would tell.
    server.refuses("bad_request", warning, "POST", f"{path}?events=3", momenta.tobytes(), BINARY)
    server.refuses("bad_request", warning, "POST", path, {"momenta": momenta.tolist(), "outputs": ["values"]})


def test_the_inspection_follows_a_handles_masses_and_options(server, events):
    body = {"momenta": events[0][:2].tolist()}
    strict, lenient = server.load("g g > t t~"), server.load("g g > t t~", options={"allow_off_shell": True})
    for path, status in [(strict, 6), (lenient, 0)]:
        assert server.ask("POST", f"{path}/evaluate", body)["status"] == [0, 0]
        server.ask("PATCH", handle_of(path) + "/parameters", {"parameters": {"MT": 400}})
        assert server.ask("POST", f"{path}/evaluate", body)["status"] == [status, status]
        drawn = server.ask("GET", f"{path}/random-events")
        assert server.ask("POST", f"{path}/evaluate", drawn)["status"] == [0]


def test_a_query_may_be_escaped(server):
    path = server.load("g g > t t~") + "/random-events"
    plain = server.ask("GET", f"{path}?events=2&energy=900")
    for query in ["%65vents=%32&energy=9e%2B2", "events=2&&energy=9e+2&"]:
        assert server.ask("GET", f"{path}?{query}") == plain
    assert server.ask("GET", f"{path}?") == server.ask("GET", path)
    server.refuses("bad_request", "percent sign", "GET", f"{path}?events=%2")


def test_short_forms(server):
    path = server.load("g g > t t~", options={"diagrams_per_group": 1})
    assert server.ask("GET", path)["groups"] == [1, 1, 1]
    assert server.ask("PUT", f"{path}/schedule", {"diagrams_per_group": "auto"})["groups"] == [3]
    assert "lanes" in server.ask("POST", f"{path}/compile")["kernel"]["device"]


def test_clients_share_a_kernel_and_no_change(server, top_pair, events):
    first = server.load("g g > t t~")
    server.values(first, *events)
    compiled = server.metric("compilations_total")
    card = {"card": "# another text\nimport model sm\ngenerate g g > t t~\noutput /anywhere"}
    second = f"/v1/processes/{server.ask('POST', '/v1/processes', card)['id']}/subprocesses/0"
    server.values(second, *events)
    assert server.metric("compilations_total") == compiled

    heavier = top_pair.copy()
    heavier.set_parameters(WT=3)
    server.ask("PATCH", handle_of(first) + "/parameters", {"parameters": {"WT": 3}})
    assert same_bits(server.values(first, *events), heavier(*events))
    assert server.ask("GET", handle_of(first) + "/parameters")["param_card"] == heavier.param_card
    assert same_bits(
        server.values(server.load("g g > t t~", param_card=heavier.param_card), *events), heavier(*events)
    )
    server.ask("DELETE", handle_of(first))
    server.refuses("no_process", "load it again", "GET", first)
    assert same_bits(server.values(second, *events), top_pair(*events))


def test_concurrent_requests_are_merged_and_keep_their_own_events(time_sharing):
    process = feynjit.load("g g > t t~ g", backend="interpreter")
    momenta, alpha_s = process.random_events(16 * 3)
    momenta[::7, 0, 0] = np.nan
    expected = process(momenta, alpha_s)
    with Server("--backend", "interpreter") as slow:
        paths = [slow.load("g g > t t~ g") for _ in range(16)]

        def client(number):
            own = slice(3 * number, 3 * number + 1 + number % 3)
            return all(
                same_bits(slow.values(paths[number], momenta[own], alpha_s[own]), expected[own])
                for _ in range(5)
            )

        # Whether requests meet is up to the scheduler, so it gets many chances.
        rounds = 0
        with ThreadPoolExecutor(16) as pool:
            while slow.metric("merged_requests_total") == 0:
                assert (rounds := rounds + 1) <= 100
                assert all(pool.map(client, range(16)))
        assert slow.metric("events_total") == rounds * 5 * sum(1 + number % 3 for number in range(16))


def test_the_old_kernel_answers_while_a_new_one_compiles(tmp_path, time_sharing):
    before = feynjit.load("g g > t t~ g")
    events = before.random_events(8)
    old, new = before(*events), feynjit.load("g g > t t~ g", diagrams_per_group=2, fusion="split")(*events)
    assert not same_bits(old, new)
    with Server(FEYNJIT_CACHE_DIR=str(tmp_path)) as cold, ThreadPoolExecutor(1) as pool:
        path, other = cold.load("g g > t t~ g"), cold.load("g g > t t~ g")
        cold.values(path, *events)
        change = pool.submit(
            cold.ask, "PUT", f"{path}/schedule", {"diagrams_per_group": 2, "fusion": "split"}
        )
        answers = []
        while not change.done():
            answers.append(cold.values(path, *events).tobytes())
        assert max(change.result()["groups"]) == 2
        assert set(answers) <= {old.tobytes(), new.tobytes()}
        assert answers.count(old.tobytes()) > 10
        assert same_bits(cold.values(path, *events), new)
        assert same_bits(cold.values(other, *events), old)


def finished_tuning(server, path):
    while (tuning := server.ask("GET", f"{path}/tuning"))["state"] == "running":
        time.sleep(0.05)
    return tuning


def test_a_tuning_runs_beside_requests(server, top_pair, events):
    path = server.load("g g > t t~")
    server.refuses("no_tuning", "not been tuned", "GET", f"{path}/tuning")
    untuned = server.ask("GET", f"{path}/schedule")
    assert server.ask("POST", f"{path}/tuning", {"seconds": 600})["state"] == "running"
    server.refuses("busy", "another tuning", "POST", f"{path}/tuning", {})
    np.testing.assert_allclose(server.values(path, *events), top_pair(*events), rtol=1e-12)
    server.ask("DELETE", f"{path}/tuning")
    finished_tuning(server, path)

    server.ask("POST", f"{path}/tuning", {"seconds": 0.5})
    tuning = finished_tuning(server, path)
    assert tuning["state"] == "done" and not tuning["stored"]
    assert tuning["trials"][0]["events_per_second"] > 0
    assert server.ask("GET", f"{path}/schedule") == tuning["trials"][tuning["winner"]]["schedule"]
    is_changed = tuning["trials"][tuning["winner"]]["schedule"] != untuned
    assert server.ask("GET", handle_of(path))["revision"] == is_changed


def test_a_tuning_stops_when_its_maker_no_longer_asks(server):
    path = server.load("g g > t t~")
    shared = f"/v1/processes/{server.ask('GET', handle_of(path))['shared_id']}/subprocesses/0"
    server.ask("POST", f"{path}/tuning", {"seconds": 600, "timeout": 0.01})
    assert "nobody had asked" in finished_tuning(server, shared)["error"]


def test_what_the_page_shows(server, top_pair):
    assert (
        "no_b_mass" in {m["name"]: m for m in server.ask("GET", "/v1/models")["models"]}["sm"]["restrictions"]
    )
    loaded = server.ask("POST", "/v1/processes", {"card": "generate p p > t t~\nset no_such_thing 1"})
    assert len(loaded["subprocesses"]) == 9
    assert loaded["subprocesses"][0]["outgoing"] == [6, -6]
    assert "card:2: skipped the unknown option" in loaded["warnings"][0]
    assert loaded["shared_id"] in [entry["id"] for entry in server.ask("GET", "/v1/processes")["processes"]]
    drawn = server.ask("GET", f"/v1/processes/{loaded['id']}/subprocesses/0/diagrams?first=2&limit=1")
    assert drawn["total"] == 3
    assert [diagram["svg"] for diagram in drawn["diagrams"]] == [top_pair.diagrams()[1].svg]


def test_the_description_has_the_servers_routes(server):
    response = server.send("GET", "/v1/openapi.json")
    assert "default-src 'none'" in response.headers["Content-Security-Policy"]
    handle = handle_of(server.load("g g > t t~")).rpartition("/")[2]
    for template, operations in json.loads(response.data)["paths"].items():
        refusal = server.refuses("bad_method", "only", "OPTIONS", template.format(id=handle, subprocess=0))
        assert set(refusal.headers["Allow"].lower().split(", ")) == set(operations) - {"parameters"}


def test_what_is_missing_is_told_by_its_code(server):
    path = server.load("g g > t t~")
    server.refuses("no_route", "openapi.json", "GET", f"{path}/nothing")
    server.refuses("no_process", "load it again", "GET", "/v1/processes/0/subprocesses/0")
    server.refuses("no_subprocess", "the card has 1", "GET", f"{handle_of(path)}/subprocesses/1")


def test_the_source_the_description_and_the_manual_have_the_same_codes():
    for file, pattern in [
        ("service/net/http/refusal.h", r'\{(\d+), "(\w+)"\}'),
        ("docs/server.md", r"\n\| (\d+) \| `(\w+)`"),
    ]:
        found = re.findall(pattern, (SOURCES / file).read_text())
        assert {code: int(status) for status, code in found} == STATUS_OF, file


def test_cards_of_the_command_line_are_warm_and_permanent(tmp_path, events):
    card = tmp_path / "card.dat"
    card.write_text("generate g g > t t~")
    with Server(card, "--socket", tmp_path / "socket", "--zero-t-channel-widths") as own:
        assert (tmp_path / "socket").stat().st_mode & 0o777 == 0o600
        (entry,) = own.ask("GET", "/v1/processes")["processes"]
        assert entry["options"] == {"zero_t_channel_widths": "on"}
        handle = f"/v1/processes/{entry['id']}"
        expected = feynjit.load(card, zero_t_channel_widths=True)(*events)
        for path in [f"{handle}/subprocesses/0", own.load("g g > t t~", options=entry["options"])]:
            assert own.metric("compilations_total") == 1
            assert same_bits(own.values(path, *events), expected)
        assert own.metric("compilations_total") == 1
        assert not same_bits(own.values(own.load("g g > t t~"), *events), expected)
        own.refuses("permanent", "command line", "DELETE", handle)
        own.refuses("permanent", "command line", "PATCH", f"{handle}/parameters", {"parameters": {"MT": 1}})
        for method, route in [("PUT", "schedule"), ("POST", "tuning")]:
            own.refuses("permanent", "command line", method, f"{handle}/subprocesses/0/{route}", {})
    assert not (tmp_path / "socket").exists()


@pytest.mark.parametrize(
    "method, route, body, text",
    [
        ("POST", "/evaluate", {"momenta": [[[1, 2, 3, 4]]]}, "has 4 legs"),
        ("POST", "/evaluate", {"momenta": [[[1, 2, 3]] * 4]}, "[E, px, py, pz]"),
        ("POST", "/evaluate", {"momenta": [], "alpha_s": [1]}, "there are 0 events"),
        ("POST", "/evaluate", {"momenta": [], "alphas": []}, "no member 'alphas'"),
        ("POST", "/evaluate", {"momenta": [], "outputs": ["value"]}, "'value' is not one of values"),
        ("POST", "/evaluate", {"momenta": [], "outputs": ["orders"]}, "the option `orders`"),
        ("POST", "/evaluate", {"momenta": [], "outputs": ["at_helicity"]}, "the input `helicity`"),
        ("POST", "/evaluate", {"momenta": json.loads("[" * 99 + "]" * 99)}, "nested"),
        ("POST", "/evaluate?events=2", bytes(128), "take 256"),
        ("POST", "/evaluate?events=1&inputs=momenta", bytes(256), "named twice"),
        ("POST", "/evaluate?events=144115188075855873", bytes(128), "not a whole number"),
        ("POST", "/evaluate", bytes(128), "?events=N"),
        ("PUT", "/schedule?tile=2", {}, "takes no 'tile'"),
        ("PUT", "/schedule", {"tile": 3}, "power of two"),
        ("PUT", "/schedule", {"diagrams_per_group": -1}, "whole number"),
        ("PUT", "/numbering", {"helicities": [[1]], "flows": [], "channels": []}, "helicit"),
        ("POST", "/tuning", {"seconds": 1e9}, "at most"),
        ("GET", "/random-events?energy=10", None, "threshold"),
    ],
)
def test_a_faulty_request_is_told_its_fault(server, top_pair, events, method, route, body, text):
    path = server.load("g g > t t~")
    server.refuses("bad_request", text, method, path + route, body, BINARY if isinstance(body, bytes) else {})
    assert same_bits(server.values(path, *events), top_pair(*events))
