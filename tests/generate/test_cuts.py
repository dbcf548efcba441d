"""A run with a cut must equal the part of a looser run that passes it."""

import feynjit
import numpy as np
import pytest
from toy import assert_agrees, mass, momenta, pt, rapidity

CARD = "e+ e- > u d~ mu- vm~ / z a"
LOOSE = dict(ebeam=150, ptj=5, ptl=5, drjj=0, drjl=0, etaj=-1, etal=-1)


def jets(sample):
    return momenta(sample, 2, -1)


def distance(a, b):
    return np.hypot(rapidity(a) - rapidity(b), np.angle((a[1] + 1j * a[2]) / (b[1] + 1j * b[2])))


def within(values, low, high):
    return ((low < values) & (values < high)).reshape(len(values), -1).all(axis=1)


CUTS = [
    (dict(ptj=20, ptjmax=90), lambda s: within(pt(jets(s)), 20, 90)),
    (dict(etal=1.5, etalmin=0.5), lambda s: within(np.abs(rapidity(momenta(s, 13))), 0.5, 1.5)),
    (dict(ej=40, ejmax=110), lambda s: within(jets(s)[0], 40, 110)),
    (dict(drjl=1.5, drjlmax=3.3), lambda s: within(distance(jets(s), momenta(s, 13)), 1.5, 3.3)),
    (dict(mmjj=82), lambda s: mass(jets(s).sum(axis=2)) > 82),
    (dict(mmjj=82, mmjjmax=79), lambda s: ~within(mass(jets(s).sum(axis=2)), 79, 82)),
    (dict(misset=40), lambda s: pt(momenta(s, -14))[:, 0] > 40),
    (
        dict(ptllmin=60, mmnlmax=81),
        lambda s: (pt(w := momenta(s, 13, -14).sum(axis=2)) > 60) & (mass(w) < 81),
    ),
    (dict(ptj1min=50, ptj2max=35), lambda s: (pt(jets(s)).max(axis=1) > 50) & (pt(jets(s)).min(axis=1) < 35)),
    (dict(htjmin=90), lambda s: pt(jets(s)).sum(axis=1) > 90),
    (dict(maxjetflavor=1, ptb=45), lambda s: pt(momenta(s, 2))[:, 0] > 45),
    (dict(pt_min_pdg={14: 50}), lambda s: pt(momenta(s, -14))[:, 0] > 50),
]


@pytest.fixture(scope="module")
def loose(generate):
    return generate(CARD, 20_000, **LOOSE)


@pytest.mark.parametrize(("cut", "passes"), CUTS, ids=[" ".join(cut) for cut, _ in CUTS])
def test_a_cut(generate, loose, cut, passes):
    sample, share = generate(CARD, 2000, **LOOSE | cut), passes(loose).mean()
    assert share < 0.9 and passes(sample).all()
    uncertainty = np.hypot(loose.cross_section * np.sqrt(share * (1 - share) / 20_000), share * loose.error)
    assert_agrees(sample, share * loose.cross_section, uncertainty)


def test_a_channel_that_misses_the_cuts_leaves_its_share_to_the_others(generate):
    """With a veto in place of a lower limit, the Z's channel stays near its pole."""
    card = "u u~ > mu+ mu-"
    limit, veto = (generate(card, mmll=7000, mmllmax=most) for most in (-1, 1))
    assert_agrees(veto, limit.cross_section, limit.error)


def test_cuts_that_no_point_passes_are_reported(generate):
    with pytest.raises(feynjit.InputError, match="no point in .* passes the cuts"):
        generate("e+ e- > mu+ mu-", etal=1e-9)
    with pytest.warns(feynjit.InputWarning, match="no point in .*mu.* count as zero"):
        generate("generate e+ e- > mu+ mu-\nadd process e+ e- > u u~", 10, etal=1e-9)


def test_decay_products_are_cut_only_on_request(generate):
    card, settings = "e+ e- > z h, z > mu+ mu-", dict(ebeam=125, ptl=30)
    spared, cut = (generate(card, cut_decays=flag, **settings) for flag in (False, True))
    assert pt(momenta(spared, 13)).min() < 10 and pt(momenta(cut, 13, -13)).min() >= 30


def test_bwcutoff_is_the_window_of_a_decay_chain(generate):
    card = "e+ e- > z h, z > mu+ mu-"
    narrow, wide = (generate(card, ebeam=500, bwcutoff=widths) for widths in (1, 3))
    assert 0.99 < np.abs(mass(momenta(narrow, 13, -13).sum(axis=2)) - 91.188).max() / 2.441404 <= 1
    assert_agrees(narrow, wide.cross_section * np.arctan(2) / np.arctan(6), wide.error)


@pytest.mark.parametrize(
    ("card", "settings", "message"),
    [
        ("g g > g g", dict(ptj=0, etaj=-1), "for want of a cut"),
        ("g g > t t~ g", dict(ptj=0), "for want of a cut"),
        ("u u~ > e+ e-", dict(ptl=0), "joins e. e. from its pole"),
        ("e+ e- > mu+ mu- a", dict(dral=0), "joins (mu. a|a mu.) from its pole"),
        ("e+ e- > mu+ mu- h", dict(WZ=0), "next to no width"),
    ],
)
def test_a_divergence_is_no_number(generate, card, settings, message):
    with pytest.raises(feynjit.InputError, match=f"diverges.*{message}"):
        generate(card, **settings)
