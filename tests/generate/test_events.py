"""What a shower reads."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
import toy
from feynjit._generate.equal_weights import EqualWeights
from toy import assert_agrees, assert_share, mass, momenta

TOPS = "p p > t t~, (t > b w+, w+ > u d~), t~ > b~ e- ve~"


def test_resonances_are_signed_and_pass_on_momentum_and_colour(generate):
    for event in generate(TOPS, 300).events["particles"]:
        resonances = {row["code"]: number for number, row in enumerate(event, 1) if row["status"] == 2}
        assert {6, -6, 24} <= resonances.keys() <= {6, -6, 24, -24}
        for code, number in resonances.items():
            parent, products = event[number - 1], event[event["mothers"][:, 0] == number]
            expected = {
                6: [5, 24],
                24: [-1, 2],
                -24: [-12, 11],
                -6: [-24, -5] if -24 in resonances else [-12, -5, 11],
            }
            assert sorted(products["code"]) == expected[code] and parent["mothers"][0] < number
            np.testing.assert_allclose(products["momentum"].sum(axis=0), parent["momentum"], atol=1e-7)
            colours, anticolours = map(set, products["colours"].T)
            assert [colours - anticolours - {0}, anticolours - colours - {0}] == [
                {tag} - {0} for tag in parent["colours"]
            ]


def test_both_w_bosons_get_their_own_signs(generate):
    particles = generate("define l = e+ e- ve ve~\ngenerate p p > l l / z a QED=2", ptl=20).events[
        "particles"
    ]
    recorded = particles[particles["status"][:, 2] == 2]
    has_positron = (recorded["code"] == -11).any(axis=1)
    assert 0.2 < has_positron.mean() < 0.9
    assert (recorded["code"][:, 2] == np.where(has_positron, 24, -24)).all()


def test_either_z_of_a_higgs_boson_may_be_on_shell(generate):
    card = "e+ e- > z h, h > mu+ mu- vt vt~"
    sample = generate(card, ebeam=125)
    assert_share(mass(momenta(sample, 13, -13).sum(axis=2)) > mass(momenta(sample, 16, -16).sum(axis=2)), 0.5)


def test_colour_follows_the_top(generate):
    sample = generate("g g > t t~", 10_000, fixed_scale=173, ebeam=300, lpp=0)
    particles = sample.events["particles"]
    is_joined_to_first_beam = particles["colours"][:, 2, 0] == particles["colours"][:, 0, 0]
    assert 0.85 < (is_joined_to_first_beam == (particles["momentum"][:, 2, 3] > 0)).mean() < 0.97


def test_processes_with_other_multiplicities_add_up(generate):
    lines = ["e+ e- > mu+ mu- @3", "e+ e- > mu+ mu- a @7"]
    both, *apart = (
        generate(card, ebeam=100) for card in ["generate " + "\nadd process ".join(lines), *lines]
    )
    total = sum(each.cross_section for each in apart)
    assert_agrees(both, total, np.hypot(*(each.error for each in apart)))
    assert_share(both.events["process"] == 7, apart[1].cross_section / total)
    assert ((both.events["process"] == 7) == (both.events["particles"]["code"] == 22).any(axis=1)).all()


def test_interference_gives_weights_of_both_signs(generate):
    sample = generate("u u~ > d d~ QCD^2==2 QED^2==2", lpp=0, ebeam=100)
    weights = sample.events["weight"]
    assert len(set(np.abs(weights))) == 1 and weights.min() < 0
    assert weights.mean() == pytest.approx(sample.cross_section, abs=0.08 * abs(weights[0]))


@pytest.mark.parametrize("norm", ["average", "sum", "unity"])
def test_event_norm(generate, norm):
    sample = generate("e+ e- > t t~", 50, event_norm=norm)
    expected = {"average": sample.cross_section, "sum": sample.cross_section / 50, "unity": 1}[norm]
    np.testing.assert_allclose(sample.events["weight"], np.full(50, expected))


def test_an_overweight_event_is_repeated_and_not_truncated():
    fields = ["weight", *(f"part1_{name}" for name in ("energy", "px", "py", "pz"))]
    stored = np.ones(25_000, [*((name, float) for name in fields), ("diagram_index", "i4")])
    stored["diagram_index"], stored["weight"][20_000] = np.arange(25_000), 101
    np.save("stored.npy", stored)
    sample = EqualWeights(Path("stored.npy"))
    terms = np.concatenate([terms for _, terms, _ in sample.take(12_550, np.random.default_rng(1))])
    assert len(terms) == 12_550 and (terms == 20_000).sum() - 1 == sample.repeated in (49, 50)


SHOWER = """
import pythia8
pythia = pythia8.Pythia("", False)
for line in ["Beams:frameType = 4", "Beams:LHEF = events.lhe", "Print:quiet = on", "PartonLevel:MPI = off"]:
    pythia.readString(line)
assert pythia.init()
print(sum(pythia.next() for _ in range(200)), "showered")
pythia.readString("Print:quiet = off")
pythia.stat()
"""


@pytest.mark.parametrize("card", [TOPS, "p p > e+ e- j", "e+ e- > t t~"])
def test_pythia_showers_the_file(generate, card):
    python = toy.PREFIX / "pythia" / "bin" / "python"
    if not python.exists():
        pytest.skip("Pythia 8 needs micromamba to install it")
    generate(card, 200, output="events.lhe", use_syst=True)
    data = python.parents[1] / "share" / "Pythia8" / "xmldoc"
    log = subprocess.check_output([python, "-I", "-c", SHOWER], text=True, env={"PYTHIA8DATA": data})
    assert "200 showered" in log
    assert "Error in" not in log and "Abort" not in log, log
