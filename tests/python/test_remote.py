"""The remote back end gives what the same calls give without it."""

import multiprocessing
import pickle
import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import feynjit
import numpy as np
import pytest
from serving import MISTAKES, PROGRAM, SOURCES, TOKEN, Server, same_bits

NUMBERED = SOURCES / "tests/data/numbered_gg_ttg"
MODELS = SOURCES / "tests/data/models"


def remote(server, card, **options):
    return feynjit.load(card, backend="remote", server=server.url, **options)


def test_values_in_any_layout(server, top_pair, events):
    momenta, alpha_s = events
    process = remote(server, "g g > t t~")
    assert same_bits(process(np.asfortranarray(momenta), alpha_s), top_pair(momenta, alpha_s))
    assert same_bits(process(momenta[::3]), top_pair(momenta[::3]))
    assert same_bits(pickle.loads(pickle.dumps(process))(*events), top_pair(*events))
    assert process.info() == top_pair.info()
    loaded = server.metric("processes")
    process.close()
    assert server.metric("processes") == loaded - 1


def test_outputs_by_a_numbering_in_several_requests():
    outputs = "status weighted helicity colour diagram shares helicity_values amplitudes".split()
    with Server("--max-body", 1) as server:
        both = remote(server, "g g > t t~ g"), feynjit.load("g g > t t~ g")
        events, numbers = both[1].random_events(800), np.linspace(0, 1, 800)
        for process in both:
            process.set_numbering(NUMBERED)
        found, expected = (
            process.evaluate(*events, outputs=outputs, random_diagram=numbers, random_colour=numbers[::-1])
            for process in both
        )
        assert server.metric('requests_total{route="evaluate",status="200"}') > 2
    for name in outputs:
        assert same_bits(found[name], expected[name]), name


def test_one_helicity_by_a_numbering(server):
    both = remote(server, "g g > t t~ g"), feynjit.load("g g > t t~ g")
    events, numbers = both[1].random_events(40), np.linspace(0, 1, 40)
    inputs = {"helicity": np.arange(40) % 32 + 1, "random_helicity": numbers}
    for process in both:
        process.set_numbering(NUMBERED)
    for outputs in (["at_helicity"], ["sampled", "sampled_helicity", "shares_at_helicity"]):
        found, expected = (each.evaluate(*events, outputs=outputs, summed=False, **inputs) for each in both)
        for name in outputs:
            assert same_bits(found[name], expected[name]), name


@pytest.mark.parametrize("mistake", MISTAKES)
def test_bad_momenta_are_told_as_by_the_library(server, top_pair, events, mistake):
    momenta = events[0].copy()
    momenta[600] = MISTAKES[mistake][0](momenta[600])
    both = remote(server, "g g > t t~"), top_pair
    found, expected = (process.evaluate(momenta, outputs=["status"]) for process in both)
    assert found["status"][600] == 6 and np.isnan(found["values"][600])
    assert same_bits(found["status"], expected["status"]) and same_bits(found["values"], expected["values"])

    def complaint(process):
        with pytest.raises(feynjit.InputError, match=MISTAKES[mistake][1]) as error:
            process(momenta)
        return str(error.value)

    assert complaint(both[0]) == complaint(both[1])


def test_errors_and_the_rescue(server, events):
    options = {"precision": "float", "rescue": "1e-6"}
    both = remote(server, "g g > t t~", **options), feynjit.load("g g > t t~", **options)
    found, expected = (process.evaluate(*events, outputs=["errors"]) for process in both)
    assert same_bits(found["values"], expected["values"]) and same_bits(found["errors"], expected["errors"])
    assert 0 < found["errors"].min() and found["errors"].max() <= 1e-6


def test_scans_and_mixed_batches(server, events):
    both = remote(server, "p p > t t~"), feynjit.load("p p > t t~")
    assert same_bits(*(process(*events, subprocess=np.arange(700) % 3) for process in both))
    points = {"WT": [0, 1, 2, 0, 3]}
    compiled = server.metric("compilations_total")
    assert same_bits(*(process.scan(events[0], points, subprocess=0) for process in both))
    assert server.metric("compilations_total") <= compiled + 1
    assert same_bits(*(process(*events, subprocess=0) for process in both))


def test_a_restart_loses_nothing(tmp_path, events):
    place = ["--socket", tmp_path / "socket"]
    local = feynjit.load("g g > t t~", unroll="off")
    with Server(*place) as server:
        process = remote(server, "g g > t t~", unroll="off")
        process(*events)
        for each in (process, local):
            each.set_parameters(WT=2.5)
        assert same_bits(process(*events), local(*events))
    with Server(*place) as server:
        assert same_bits(process(*events), local(*events))


def test_a_forks_child_has_a_handle_of_its_own(server, top_pair, events):
    process = remote(server, "g g > t t~")
    process(*events)

    def child():
        process.set_parameters(WT=9)
        assert not same_bits(process(*events), top_pair(*events))

    forked = multiprocessing.get_context("fork").Process(target=child)
    forked.start()
    forked.join()
    assert forked.exitcode == 0
    assert same_bits(process(*events), top_pair(*events))


def test_children_of_a_fork_do_not_share_their_parents_connection(server, top_pair, events):
    process, expected = remote(server, "g g > t t~"), top_pair(*events)
    process.info()

    def child():
        assert same_bits(process(*events), expected)

    forked = [multiprocessing.get_context("fork").Process(target=child, daemon=True) for _ in range(8)]
    for each in forked:
        each.start()
    for each in forked:
        each.join(60)
        assert each.exitcode == 0


def test_the_servers_model_must_be_the_same(tmp_path, top_pair, events):
    for side in ("ours", "theirs"):
        shutil.copytree(SOURCES / "ir/model/builtin/sm", tmp_path / side / "mine")
    with Server("--model-path", tmp_path / "theirs") as server:
        assert same_bits(
            remote(server, "g g > t t~", model=tmp_path / "ours/mine")(*events), top_pair(*events)
        )
        couplings = tmp_path / "ours/mine/couplings.py"
        couplings.write_text(couplings.read_text().replace("1j*G**2", "2j*G**2"))
        with pytest.raises(feynjit.InputError, match="has another model"):
            remote(server, "g g > t t~", model=tmp_path / "ours/mine")(*events)
        assert server.metric("processes") == 0


def test_tokens_come_from_the_environment(monkeypatch, top_pair, events):
    with Server(token=TOKEN) as server:
        with pytest.raises(feynjit.InputError, match="FEYNJIT_TOKEN"):
            remote(server, "g g > t t~")(*events)
        monkeypatch.setenv("FEYNJIT_TOKEN", TOKEN)
        assert same_bits(remote(server, "g g > t t~")(*events), top_pair(*events))


def test_the_command(tmp_path, server):
    card = tmp_path / "card.dat"
    card.write_text("generate g g > t t~")

    def run(line, *more):
        verb, *words = line.split()
        return subprocess.run(
            [PROGRAM, verb, card, *words, *more], capture_output=True, text=True, timeout=120
        )

    there = ["--backend", "remote", "--server", server.url]
    for line in [
        "eval --random 50 --columns value,weighted,helicity,colour,tags,status",
        "eval --random 50 --precision float --diagrams-per-group 1",
        "info --json --diagrams-per-group 2",
        "emit",
        "draw --diagrams-per-group 2",
    ]:
        expected, found = run(line), run(line, *there)
        assert (found.returncode, found.stdout, found.stderr) == (0, expected.stdout, expected.stderr), line
    assert '"backend": "remote"' in run("bench --json --seconds 0.01", *there).stdout

    for more, status, text in [
        (there[:2], 2, "needs the option `server`"),
        (there[2:], 2, "--server needs --backend remote"),
        ([*there, "--colour-sum", "blas"], 2, "needs the cuda back end"),
        ([*there[:3], server.url.replace("//", "//me:secret@")], 2, "does not go in the URL"),
        ([*there[:3], f"unix:{tmp_path}/nothing"], 1, "cannot reach the server"),
    ]:
        result = run("eval --random 1", *more)
        assert result.returncode == status and text in result.stderr and "secret" not in result.stderr


def test_the_server_tunes_and_stores(tmp_path, events):
    with Server("--backend", "interpreter", FEYNJIT_CACHE_DIR=str(tmp_path / "cache")) as server:
        process = remote(server, "g g > t t~")
        before = process(*events)
        assert process.tune(1.5) >= 1
        np.testing.assert_allclose(process(*events), before, rtol=1e-12)
        assert len(list(tmp_path.rglob("*.tuning"))) == 1


def test_a_lost_tuning_is_not_taken_for_a_lost_handle(monkeypatch):
    monkeypatch.setenv("FEYNJIT_TOKEN", TOKEN)
    with Server("--backend", "interpreter", token=TOKEN) as server, ThreadPoolExecutor(1) as pool:
        process = remote(server, "g g > t t~")
        tuning = pool.submit(process.tune, 600)
        while b'route="getTuning"' not in server.send("GET", "/metrics").data:
            assert not tuning.done()
            time.sleep(0.01)
        (entry,) = server.ask("GET", "/v1/processes")["processes"]
        server.ask("DELETE", f"/v1/processes/{entry['id']}")
        with pytest.raises(feynjit.Error, match="has lost the tuning"):
            tuning.result()
        assert server.metric("processes") == 1


def test_events_bring_the_scale_of_the_running_that_the_card_lacks():
    card, scales = "import model running; generate q q~ > t t~", np.array([30.0, 173, 5000])
    given = {"model_path": MODELS, "parameters": {"dim6__scale": 1000}}
    fixed = feynjit.load(card, backend="interpreter", **given)
    momenta, _ = fixed.random_events(3)
    expected = np.diag(fixed.scan(momenta, {"running_scale": scales}))
    with Server("--model-path", MODELS, "--backend", "interpreter") as server:
        for process in remote(server, card, **given), feynjit.load(card, backend="interpreter", **given):
            for outputs in ["status"], ["helicity_values"]:
                with pytest.raises(feynjit.InputError, match="Set running_scale"):
                    process.evaluate(momenta, outputs=outputs)
                found = process.evaluate(momenta, outputs=outputs, parameters={"running_scale": scales})
                assert found["values"] == pytest.approx(expected, rel=1e-12)
            assert found["helicity_values"].sum(axis=1) == pytest.approx(expected, rel=1e-12)


@pytest.mark.filterwarnings("ignore:.*whose couplings hold")
def test_a_model_that_is_added_by_its_path():
    card = f"import model {MODELS}/gravitino; add model {MODELS}/top32; generate e+ e- > t32 t32~"
    local = feynjit.load(card, backend="interpreter")
    events = local.random_events(3, energy=2000)
    with Server("--model-path", MODELS, "--backend", "interpreter") as server:
        assert same_bits(remote(server, card)(*events), local(*events))
