"""Cross sections and scales against closed forms, in which only a photon is exchanged."""

from xml.etree import ElementTree

import feynjit
import numpy as np
import pytest
import toy
from toy import ALPHA, PICOBARN, assert_agrees, assert_share, momenta, pt, rapidity

MUONS = "e+ e- > mu+ mu- / z"
QUARKS = "define q = u u~ d d~\ngenerate q q > mu+ mu- / z"
OPEN = {"ptl": 0, "drll": 0}


def point_like(s):
    return PICOBARN * 4 * np.pi * ALPHA**2 / (3 * s)


def angular_share(largest_rapidity):
    cosine = np.tanh(np.maximum(largest_rapidity, 0))
    return (3 * cosine + cosine**3) / 4


def middles(low, high, count=400):
    return low + (high - low) * (np.arange(count) + 0.5) / count


def test_the_eta_cut_holds_in_the_laboratory(generate):
    sample = generate(MUONS, ebeam1=10, ebeam2=40, etal=1.5, **OPEN)
    assert_agrees(sample, point_like(1600) * angular_share(1.5 - np.log(2)))
    beams = sample.events["particles"]["momentum"][:, :2]
    np.testing.assert_allclose(beams - [[10, 0, 0, 10], [40, 0, 0, -40]], 0, atol=1e-9)


def test_channels_with_few_events_are_integrated_anew(generate, monkeypatch):
    settings = {"ebeam1": 10, "ebeam2": 40, "etal": 1.5, **OPEN}
    first = generate(MUONS, **settings)
    monkeypatch.setattr("feynjit._generate.run._EVENTS_OF_A_CHANNEL", 10_000)
    second = generate(MUONS, **settings)
    assert_agrees(second, point_like(1600) * angular_share(1.5 - np.log(2)))
    assert second.cross_section != first.cross_section
    assert np.array_equal(second.events["particles"], first.events["particles"])
    assert second.events["weight"] == pytest.approx(second.cross_section)


def test_a_rare_process_gets_points_of_its_own_there(generate, monkeypatch):
    monkeypatch.setattr("feynjit._generate.run._EVENTS_OF_A_CHANNEL", 10_000)
    card = f"generate {MUONS} @1\nadd process e+ e- > mu+ mu- a / z @2"
    sample = generate(card, 10, "a.lhe", ebeam=50, pta=30)
    init = ElementTree.parse("a.lhe").find("init").text.strip().splitlines()
    (common, _, _, _), (rare, error, _, _) = np.loadtxt(init[1:])
    assert rare < 0.02 * common and error < 0.03 * rare
    assert common + rare == pytest.approx(sample.cross_section)


def test_polarised_beams(generate):
    sample = generate(MUONS, ebeam=20, etal=-1, polbeam1=30, polbeam2=-80, **OPEN)
    assert_agrees(sample, point_like(1600) * (1 + 0.3 * 0.8))
    assert_share(sample.events["particles"]["helicity"][:, 1] < 0, 1.3 * 1.8 / (1.3 * 1.8 + 0.7 * 0.2))


def test_a_polarised_leg_gets_its_share_of_a_polarised_beam(generate):
    sample = generate("e+ e-{L} > mu+ mu- / z", ebeam=20, etal=-1, polbeam2=-80, **OPEN)
    assert_agrees(sample, point_like(1600) * 0.9)


@pytest.mark.parametrize(
    ("lpp2", "energies", "scales"),
    [(1, (500, 500), (100, 100)), (-1, (500, 500), (100, 100)), (1, (1000, 250), (10, 3000))],
)
def test_drell_yan(generate, lpp2, energies, scales):
    settings = dict(ebeam1=energies[0], ebeam2=energies[1], dsqrt_q2fact1=scales[0], dsqrt_q2fact2=scales[1])
    sample = generate(
        QUARKS, lpp2=lpp2, fixed_fac_scale=True, mmll=50, mmllmax=200, etal=2, **settings, **OPEN
    )
    m, y = np.exp(middles(np.log(50), np.log(200)))[:, None], middles(-3, 3)
    x1, x2 = np.minimum(m / 1000 * np.exp([[y], [-y]]), 1)
    common = point_like(m**2) / 3 * angular_share(2 - np.abs(y + np.log(energies[0] / energies[1]) / 2))
    parts = {
        code: (common * toy.xf(code, x1, scales[0]) * toy.xf(-code * lpp2, x2, scales[1])).mean()
        * (2 * np.log(4) * 6 * (abs(code) / 3) ** 2)
        for code in (1, 2, -1, -2)
    }
    assert_agrees(sample, sum(parts.values()))
    first = sample.events["particles"][:, 0]
    assert (first["momentum"][:, 3] > 0).all() and (sample.events["scale"] == max(scales)).all()
    for code, part in parts.items():
        assert_share(first["code"] == code, part / sum(parts.values()))
    assert np.abs(rapidity(momenta(sample, 13, -13))).max() <= 2


def test_a_lepton_on_a_proton(generate):
    sample = generate(
        "e- u > e- u / z", ebeam1=25, ebeam2=900, fixed_scale=100, ptl=20, etal=-1, etaj=-1, drjl=0, ptj=0
    )
    x, y = np.exp(middles(np.log(1600 / 90000), 0, 1000))[:, None], middles(0, 1, 2000)
    s = 90000 * x
    density = 2 * np.pi * ALPHA**2 * (4 / 9) * (1 + (1 - y) ** 2) / (s * y**2) * (s * y * (1 - y) > 400)
    assert_agrees(sample, PICOBARN * (toy.xf(2, x, 100) * density).mean() * np.log(90000 / 1600))
    np.testing.assert_allclose(sample.events["particles"]["momentum"][:, 0, 0], 25)


@pytest.mark.parametrize("choice", [1, 2, 3, 4])
def test_dynamical_scales(generate, choice):
    sample = generate("g g > t t~", 200, dynamical_scale_choice=choice, scalefact=1.5)
    tops = momenta(sample, 6, -6)
    energy, transverse = toy.mass(tops.sum(axis=2)), pt(tops)[:, 0]
    ht = 2 * np.hypot(173, transverse)
    expected = 1.5 * [energy * transverse / np.sqrt(energy**2 / 4 - 173**2), ht, ht / 2, energy][choice - 1]
    np.testing.assert_allclose(sample.events["scale"], expected, rtol=1e-6)
    np.testing.assert_allclose(sample.events["alpha_s"], toy.alpha_s(np.minimum(expected, 1e4)), rtol=1e-3)


def test_scale_variations(generate):
    sample = generate("g g > t t~", 100, fixed_scale=200, scale=50, use_syst=True)
    assert len(sample.variations) == 9
    for column, (mur, muf) in zip(sample.events["variations"].T, sample.variations, strict=True):
        ratio = toy.alpha_s(50 * mur) / toy.alpha_s(50) * toy.xf(21, 0.1, 200 * muf) / toy.xf(21, 0.1, 200)
        np.testing.assert_allclose(column, sample.cross_section * ratio**2, rtol=1e-3)


def test_without_densities_alpha_s_runs_from_the_param_card(generate):
    # Two loops and five flavours, integrated numerically from 0.13 at 91.188 GeV.
    value = 0.13
    for _ in range(10_000):
        value -= (
            2 * np.log(1000 / 91.188) / 10_000 * value**2 * (23 / (12 * np.pi) + 29 / (12 * np.pi**2) * value)
        )
    sample = generate(MUONS, 1, fixed_scale=1000, aS=0.13)
    assert sample.events["alpha_s"] == pytest.approx(value, rel=1e-4)


def test_a_member_by_its_number(generate):
    first, second = (generate("g g > t t~", 0, lhaid=toy.NUMBER + member) for member in (0, 1))
    assert_agrees(second, 4 * first.cross_section, 4 * first.error)


@pytest.mark.parametrize(
    ("card", "settings", "message"),
    [
        ("g g > t t~", {"pdlabel": "Absent_set"}, "`lhapdf install Absent_set`"),
        ("g g > t t~", {"polbeam1": 50}, "polbeam1 = 50.0: .* 0 for a beam with a PDF"),
        ("g g > t t~", {"lpp1": 3}, "lpp1 = 3: only 1"),
        ("g g > t t~", {"dynamical_scale_choice": -1}, "CKKW scale .* choose 1"),
        ("p p > t t~", {"lpp": 0}, "is one particle"),
        (MUONS, {"lpp": 1}, "has no particle -11"),
        ("e+ e- > t t~", {"ebeam": 100}, "no phase space"),
        ("u u~ > z", {}, "one outgoing particle"),
        ("t > b w+", {}, "is a decay"),
    ],
)
def test_refusals(generate, card, settings, message):
    with pytest.raises(feynjit.InputError, match=message):
        generate(card, **settings)
