"""Gradients and parameters for each event, from Python, the server and the command."""

import re
import subprocess
import sys

import feynjit
import numpy as np
import pytest
from serving import PROGRAM, SOURCES, same_bits

MASSES = np.linspace(85, 95, 300)


@pytest.fixture(scope="module")
def muons():
    return feynjit.load("e+ e- > mu+ mu-", wrt=["MZ", "WZ"])


@pytest.fixture(scope="module")
def momenta(muons):
    return muons.random_events(len(MASSES), energy=90)[0]


def test_parameters_for_each_event(muons, momenta):
    values = muons(momenta, parameters={"MZ": MASSES, "WZ": 3})
    other = muons.copy()
    for event in (0, 299):
        other.set_parameters(MZ=MASSES[event], WZ=3)
        assert values[event] == pytest.approx(other(momenta[event]), rel=1e-12)
    assert muons(momenta[0], parameters={"MZ": 85, "WZ": 3}) == values[0]
    assert muons.parameter("WZ") != 3


def test_alpha_s_among_them(top_pair, events):
    momenta, alpha_s = events
    assert top_pair(momenta, parameters={"aS": alpha_s}) == pytest.approx(top_pair(*events), rel=1e-12)
    with pytest.raises(feynjit.InputError, match="alpha_s is 2"):
        top_pair(momenta, parameters={"aS": 2})


def test_they_follow_their_events_into_mixed_batches():
    process = feynjit.load("generate u u~ > e+ e-\nadd process d d~ > e+ e-")
    momenta, which = process.random_events(300, energy=90, subprocess=0)[0], np.arange(300) % 2
    mixed = process(momenta, parameters={"MZ": MASSES}, subprocess=which)
    assert same_bits(mixed[1::2], process(momenta[1::2], parameters={"MZ": MASSES[1::2]}, subprocess=1))


def test_they_follow_the_events_of_a_file():
    sample = SOURCES / "tests/tools/reweight/top_pairs.lhe"
    process, (events,) = feynjit.load(sample), feynjit.read_lhe(sample)
    widths = np.linspace(20, 60, len(events))
    values = process(events, parameters={"WT": widths})
    assert values[0] != process(events)[0]
    for event in (0, 4):
        process.set_parameters(WT=widths[event])
        assert values[event] == pytest.approx(process(events)[event], rel=1e-12)


def test_the_shapes_and_the_values_of_gradients(muons, momenta):
    found = muons.evaluate(momenta, outputs=["d_momenta", "d_four_momenta", "d_parameters"])
    assert found["d_momenta"].shape == (300, 4, 3) and found["d_four_momenta"].shape == (300, 4, 4)
    width = muons.parameter("WZ")
    up, down = (muons(momenta, parameters={"WZ": width + step}) for step in (1e-5, -1e-5))
    assert found["d_parameters"][:, 1] == pytest.approx((up - down) / 2e-5, rel=1e-7)


@pytest.mark.parametrize(
    ("parameters", "kind", "message"),
    [
        (
            {"MZ": MASSES[:5]},
            feynjit.InputError,
            r"the parameter MZ must be one number or have the shape \(300,\)",
        ),
        ({"MZ": "heavy"}, TypeError, "must hold float64"),
        ([90], TypeError, "must map"),
        ({"MZZ": 90}, feynjit.InputError, "no parameter 'MZZ'"),
        ({"WZ": 94.99 - MASSES}, feynjit.InputError, "event 299, counted from 0: WZ.* must not be negative"),
        ({"MZ": np.nan}, feynjit.InputError, "MZ must be a finite number"),
    ],
)
def test_mistakes(muons, momenta, parameters, kind, message):
    with pytest.raises(kind, match=message):
        muons(momenta, parameters=parameters)


def test_a_gradient_in_parameters_needs_their_names(top_pair, events):
    with pytest.raises(feynjit.InputError, match="wrt"):
        top_pair.evaluate(*events, outputs=["d_parameters"])


def test_a_width_that_would_have_to_follow_is_refused(muons, momenta):
    process = muons.copy()
    process.set_parameters(WZ=-np.inf)
    with pytest.raises(feynjit.InputError, match="MZ cannot vary within a kernel: .*WZ.* is Auto"):
        process(momenta, parameters={"MZ": MASSES})
    given = {"MZ": MASSES, "WZ": 3}
    assert same_bits(process(momenta, parameters=given), muons(momenta, parameters=given))


def test_on_a_server(server, muons, momenta):
    remote = feynjit.load("e+ e- > mu+ mu-", backend="remote", server=server.url, wrt=["MZ", "WZ"])
    asked = {"outputs": ["d_momenta", "d_parameters", "errors"], "parameters": {"WZ": 3, "MZ": MASSES}}
    theirs, ours = remote.evaluate(momenta, **asked), muons.evaluate(momenta, **asked)
    assert all(same_bits(theirs[name], ours[name]) for name in ours)
    with pytest.raises(feynjit.InputError, match="must not be negative"):
        remote(momenta, parameters={"WZ": -1})

    path = server.load("e+ e- > mu+ mu-", options={"wrt": "MZ,WZ"}) + "/evaluate"
    own = {"WZ": [3, 3], "MZ": MASSES[:2].tolist()}
    batch = {"momenta": momenta[:2].tolist(), "parameters": own, "outputs": ["d_parameters"]}
    assert np.array(server.ask("POST", path, batch)["d_parameters"]) == pytest.approx(
        ours["d_parameters"][:2]
    )
    for parameters, message in [({"MZ": [90]}, "1 entries"), ([90, 91], "an object"), ({"M": [1, 2]}, "'M'")]:
        server.refuses("bad_request", message, "POST", path, {**batch, "parameters": parameters})


def test_columns_of_a_table(muons, momenta, tmp_path):
    header = ",".join(f"{part}{leg}" for leg in (1, 2, 3, 4) for part in ("E", "px", "py", "pz"))
    table = np.column_stack([MASSES, momenta.reshape(-1, 16), MASSES / 30])
    np.savetxt(tmp_path / "events.csv", table, delimiter=",", header=f"mz,{header},WZ", comments="")

    def run(names, *more):
        words = [
            "eval",
            "e+ e- > mu+ mu-",
            "--events",
            tmp_path / "events.csv",
            "--event-parameters",
            names,
            *more,
        ]
        return subprocess.run([PROGRAM, *words], capture_output=True, text=True)

    done = run("WZ,MZ", "--columns", "value,d_parameters", "--wrt", "MZ,WZ")
    wanted = muons.evaluate(momenta, outputs=["d_parameters"], parameters={"WZ": MASSES / 30, "MZ": MASSES})
    assert done.stderr == ""
    assert same_bits(np.loadtxt(done.stdout.splitlines()), np.column_stack(list(wanted.values())))
    for names, message in [
        ("MH", "events.csv:1: .*a column for the parameter MH"),
        ("MX", "no parameter 'MX'"),
    ]:
        done = run(names)
        assert done.returncode == 2 and re.search(message, done.stderr)


@pytest.mark.parametrize("module", ["torch", "jax"])
def test_the_frameworks_are_optional(module):
    script = f"import sys, feynjit; assert '{module}' not in sys.modules; sys.modules['{module}'] = None; "
    done = subprocess.run([sys.executable, "-c", f"{script}feynjit.{module}"], capture_output=True, text=True)
    assert f"ImportError: feynjit.{module} needs" in done.stderr
