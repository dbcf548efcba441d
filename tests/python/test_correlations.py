"""Colour and spin correlations, against what they predict: other processes, and the amplitudes."""

import json
import math
import subprocess

import feynjit
import numpy as np
import pytest
from serving import PROGRAM, SOURCES, same_bits

ALPHA_S = 0.118
METRIC = np.array([1.0, -1, -1, -1])


def load(card, **options):
    """The interpreter runs the text of the kernels, and compiles nothing."""
    model, _, line = card.rpartition(":")
    options = {"backend": "interpreter", **options}
    return feynjit.load(line, model=model or None, model_path=SOURCES / "tests/data/models", **options)


def stable(card):
    """A width would cut off the radiation of a massive leg, and break gauge invariance."""
    process = load(card)
    process.set_parameters({name: 0 for name in process.inputs if name.startswith("W")})
    return process


def one(process, momenta, output, **more):
    return process.evaluate(momenta, ALPHA_S, outputs=[output], **more)[output]


def dot(a, b):
    return (a * b) @ METRIC


def boost(momenta, frame):
    """From the rest frame of `frame` to where it has that momentum."""
    mass = math.sqrt(dot(frame, frame))
    energies = momenta @ frame / mass
    spatial = momenta[:, 1:] + np.outer((momenta[:, 0] + energies) / (frame[0] + mass), frame[1:])
    return np.column_stack([energies, spatial])


def moving_event(process, energy=1000):
    return boost(process.random_events(1, energy=energy)[0][0], np.array([1.2, 0.2, -0.3, 0.5]))


def with_beams(beams, outgoing):
    """The first beam is massless. It keeps its direction, and the second its mass."""
    total = outgoing.sum(axis=0)
    first = beams[0] * (dot(total, total) - dot(beams[1], beams[1])) / (2 * dot(beams[0], total))
    return np.vstack([first, total - first, outgoing])


def assert_close(found, expected, tolerance=1e-11):
    assert np.shape(found) == np.shape(expected)
    assert np.abs(found - expected).max() < tolerance * np.abs(expected).max()


@pytest.mark.parametrize(
    ("final", "orders", "real_orders"),
    [
        ("g g > t t~ g", "", ""),
        ("g g > g g", "", ""),
        ("u u > u u h", "QED=3", "QED=3"),
        ("d u~ > d u~", "QED^2==2", "QED^2==2"),
        ("e+ e- > b b~ g", "", ""),
        ("colours: g g > six six~", "NEW=0", "NEW=0"),
        ("colours: qa qa > six g", "", ""),
        ("colours: qa qb > tri~ g", "", ""),
        ("colours: qa qb > qa qb", "QCD<=2 NEW<=2", "QCD<=3 NEW<=2"),
    ],
)
def test_the_soft_limit(final, orders, real_orders):
    born, real = stable(f"{final} {orders}"), stable(f"{final} g {real_orders}")
    p = moving_event(born)
    soft = 1e-6 * np.array([7.0, 2, -6, 3])
    found = real(with_beams(p, np.vstack([p[2:], soft])), ALPHA_S)
    eikonal = (p * METRIC) @ p.T / np.outer(dot(p, soft), dot(p, soft))
    gluons = real.subprocess().outgoing.count(21)
    expected = -4 * math.pi * ALPHA_S / gluons * (eikonal * one(born, p, "colour_correlated")).sum()
    assert found == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize(
    ("card", "casimirs"),
    [
        ("g g > g g g", [3] * 5),
        ("u d~ > w+ g g", [4 / 3, 4 / 3, 0, 3, 3]),
        ("u u~ > t t~, t > b e+ ve", [4 / 3, 4 / 3, 4 / 3, 0, 0, 4 / 3]),
        ("colours: g g > six six~", [3, 3, 10 / 3, 10 / 3]),
        ("colours: g g > oct oct QCD<=2 NEW<=2", [3] * 4),
        ("colours: qa qa~ > tri tri~ QCD<=2 NEW<=2", [4 / 3] * 4),
    ],
)
def test_the_diagonal_has_the_casimirs(card, casimirs):
    """It is made from the rest of its row, so this tests that colour is conserved."""
    process = load(card)
    p = moving_event(process)
    assert_close(np.diag(one(process, p, "colour_correlated")), np.array(casimirs) * process(p, ALPHA_S))


def transverse_to(p):
    """A unit vector that is neither of the axes of the polarisations."""
    vector = np.cross(p[1:], [0.3, 0.9, 0.4])
    return np.array([0, *vector / np.linalg.norm(vector)])


def collinear_to(p, share, across):
    """Massless, with about this share of p."""
    spatial = share * p[1:] + across[1:]
    return np.array([np.linalg.norm(spatial), *spatial])


@pytest.mark.parametrize("final", ["u u~ > t t~ g", "u u~ > z g"])
def test_the_collinear_limit_of_an_outgoing_gluon(final):
    born, real = stable(final), stable(f"{final} g")
    p, z = moving_event(born), 0.4
    k = transverse_to(p[-1])
    pair = [collinear_to(p[-1], z, 2e-3 * k), collinear_to(p[-1], 1 - z, -2e-3 * k)]
    tensor, value = one(born, p, "spin_correlated")[-1], born(p, ALPHA_S)
    assert -np.trace(tensor * METRIC) == pytest.approx(value, rel=1e-12)
    assert abs(k @ tensor @ k / value - 0.5) > 0.005
    splitting = 6 * ((z / (1 - z) + (1 - z) / z) * value + 2 * z * (1 - z) * k @ tensor @ k)
    expected = 4 * math.pi * ALPHA_S / dot(*pair) * splitting / real.subprocess().outgoing.count(21)
    assert real(with_beams(p, np.vstack([p[2:-1], *pair])), ALPHA_S) == pytest.approx(expected, rel=1e-4)


def test_the_collinear_limit_of_an_incoming_gluon():
    born, real = stable("g g > t t~"), stable("g g > t t~ g")
    p, x = moving_event(born, 500), 0.4
    k = transverse_to(p[0])
    momenta = with_beams(p, np.vstack([p[2:], collinear_to(p[0], (1 - x) / x, 2e-3 * k)]))
    tensor, value = one(born, p, "spin_correlated")[0], born(p, ALPHA_S)
    assert abs(k @ tensor @ k / value - 0.5) > 0.005
    splitting = 6 * ((x / (1 - x) + x * (1 - x)) * value + 2 * (1 - x) / x * k @ tensor @ k)
    expected = 4 * math.pi * ALPHA_S / (x * dot(momenta[0], momenta[-1])) * splitting
    assert real(momenta, ALPHA_S) == pytest.approx(expected, rel=1e-4)


def test_only_massless_vector_bosons_have_a_tensor():
    process = load("u u~ > z a g{+}")
    p = moving_event(process)
    traces = -np.einsum("lmm,m", one(process, p, "spin_correlated"), METRIC)
    assert_close(traces, np.array([0, 0, 0, 1, 1]) * process(p, ALPHA_S))


@pytest.mark.parametrize(
    ("card", "legs"),
    [
        ("g g > t t~ g", (5, 1, 3)),
        ("u d~ > w+ g g", (1, 3)),
        ("u u > u u QED=2", (3, 4, 2, 1)),
        ("e+ e- > w+{T} w- h", (3, 4, 5)),
        ("colours: qa qb > tri~ g", (2,)),
        ("tensor: psi psi~ > ten rho", (3,)),
    ],
)
def test_the_density_matrix_from_the_amplitudes_and_the_colour_matrix(card, legs):
    process = load(card, density_legs=legs)
    found = process.evaluate(moving_event(process), outputs=["density", "amplitudes"])
    states = [len(set(column)) for column in np.transpose(process.numbering().helicities)]
    amplitudes = np.moveaxis(found["amplitudes"].reshape(*states, -1), np.array(legs) - 1, range(len(legs)))
    amplitudes = amplitudes.reshape(len(found["density"]), -1, amplitudes.shape[-1])
    expected = np.einsum("aof,fg,bog->ab", amplitudes, process.colour_matrix(), amplitudes.conj())
    assert_close(found["density"], expected / process.info()["denominator"])
    assert np.trace(found["density"]) == pytest.approx(found["values"], rel=1e-12)


def test_the_colour_matrix_of_a_top_pair(top_pair):
    assert_close(top_pair.colour_matrix(), np.array([[16, -2], [-2, 16]]) / 3, 1e-15)


def spin_along(direction, states):
    """The projector on the largest spin along a direction, with the states ascending."""
    spin = (states - 1) / 2
    m = np.arange(states) - spin
    raising = np.diag(np.sqrt(spin * (spin + 1) - m[:-1] * (m[:-1] + 1)), -1)
    x, y, z = direction
    vector = np.linalg.eigh((x - 1j * y) / 2 * raising + (x + 1j * y) / 2 * raising.T + z * np.diag(m))[1][
        :, -1
    ]
    return np.outer(vector, vector.conj())


@pytest.mark.parametrize("basis", ["knr", "knr-signed"])
@pytest.mark.parametrize(
    ("core", "decays"),
    [
        ("u u~ > t t~ z", ("t > e+ ve b", "t~ > e- ve~ b~")),
        ("e+ e- > w+ w- a", ("w+ > e+ ve", "w- > e- ve~")),
    ],
)
def test_the_pairs_axes_predict_the_leptons_of_its_decays(core, decays, basis):
    """A positron flies along its parent's spin, and an electron against it."""
    process, chain = load(core, density_legs=(3, 4), density_basis=basis), load(", ".join([core, *decays]))
    at_rest = [load(decay).random_events(1)[0][0, 1:] for decay in decays]
    random, ratios, signs = np.random.default_rng(1), [], set()
    for event in process.random_events(8, energy=700)[0]:
        p = boost(event, np.array([1.2, 0.2, -0.3, 0.5]))
        pair = p[2] + p[3]
        parents = boost(p[2:4], pair * METRIC)
        k = parents[0, 1:] / np.linalg.norm(parents[0, 1:])
        n = np.cross(p[0, 1:], k) * (np.sign(p[0, 1:] @ k) if basis == "knr-signed" else 1)
        n /= np.linalg.norm(n)
        signs.add(np.sign(p[0, 1:] @ k))
        density, products, analysers = one(process, p, "density"), [], []
        for parent, decay, charge in zip(parents, at_rest, (1, -1), strict=True):
            rotation = np.linalg.qr(random.normal(size=(3, 3)))[0]
            turned = np.column_stack([decay[:, 0], decay[:, 1:] @ rotation * np.linalg.det(rotation)])
            products.append(boost(boost(turned, parent), pair))
            direction = np.array([n, np.cross(k, n), k]) @ turned[0, 1:] / turned[0, 0]
            analysers.append(spin_along(charge * direction, math.isqrt(len(density))))
        predicted = np.trace(density @ np.kron(*analysers)).real
        ratios.append(chain(np.vstack([p[:2], *products, p[4]]), ALPHA_S) / predicted)
    assert len(signs) == 2
    assert_close(np.array(ratios), np.full(8, ratios[0]), 1e-9)


@pytest.mark.parametrize(
    "card", ["majorana: lep lep~ > n1 n2", "tensor: psi psi~ > ten rho", "u g > u a", "e+ e- > z h"]
)
def test_the_pairs_axes_follow_a_boost_along_the_beam_and_a_rotation(card):
    process = load(card, density_legs=(3, 4), density_basis="knr")
    p = process.random_events(1)[0][0]
    moved = boost(p, np.array([1.5, 0, 0, -1.0]))[:, [0, 3, 1, 2]]
    assert_close(one(process, moved, "density"), one(process, p, "density"))


def test_the_pairs_axes_along_the_beam():
    process = load("u u~ > t t~", density_legs=(3, 4), density_basis="knr")
    for z in (1, -1):
        p = np.array([[216.25, 0, 0, 216.25], [216.25, 0, 0, -216.25], [216.25, 0, 0, 129.75 * z]])
        density = one(process, np.vstack([p, p[2] * METRIC]), "density")
        assert_close(density, np.diag([0.5, 0, 0, 0.5]) * np.trace(density))


OUTPUTS = ["colour_correlated", "density", "spin_correlated"]


def test_each_subprocess_of_a_card_is_as_it_is_alone():
    card = load("import model sm\ndefine q = g u u~\ngenerate q q > t t~ q", density_legs=(5, 3))
    for each in card.subprocesses:
        alone = load(each.name, density_legs=(5, 3))
        p = moving_event(alone)
        for output in OUTPUTS:
            assert_close(one(card, p, output, subprocess=each), one(alone, p, output))


def test_the_command_and_the_server_give_the_same(server):
    options = {"density_legs": (3, 4), "density_basis": "knr"}
    process = feynjit.load("g g > t t~", **options)
    events = process.random_events(3)
    expected = process.evaluate(*events, outputs=OUTPUTS)
    found = feynjit.load("g g > t t~", backend="remote", server=server.url, **options).evaluate(
        *events, outputs=OUTPUTS
    )
    assert all(same_bits(found[name], expected[name]) for name in OUTPUTS)
    words = f"--random 3 --density-legs 3,4 --density-basis knr --columns {','.join(OUTPUTS)}".split()
    rows = np.hstack([expected[name].reshape(3, -1).view(float) for name in OUTPUTS])
    for more in ([], ["--backend", "remote", "--server", server.url]):
        text = subprocess.check_output([PROGRAM, "eval", "g g > t t~", *words, *more], text=True)
        assert same_bits(np.loadtxt(text.splitlines()), rows)
    matrix = process.colour_matrix().tolist()
    assert server.ask("GET", server.load("g g > t t~") + "/colour-matrix") == {"colour_matrix": matrix}
    report = subprocess.check_output([PROGRAM, "info", "g g > t t~", "--colour-matrix", "--json"])
    assert json.loads(report)["colour_matrix"] == matrix


@pytest.mark.parametrize(
    ("card", "output", "options", "message"),
    [
        ("g g > t t~", "density", {}, "needs its legs in the option `density-legs`"),
        ("g g > t t~", "density", {"density_legs": (3, 5)}, "names leg 5, and g g > t t~ has 4"),
        ("g g > t t~", "density", {"density_legs": (0, 1)}, "counted from 1"),
        ("g g > t t~", "density", {"density_legs": (3, 3)}, "leg 3 twice"),
        ("g g > t t~", "density", {"density_legs": 3, "density_basis": "knr"}, "must name two legs"),
        ("g g > t t~", "density", {"density_legs": (1, 3), "density_basis": "knr"}, "leg 1 .* comes in"),
        (
            "g g > t t~{L}",
            "density",
            {"density_legs": (3, 4), "density_basis": "knr"},
            "leg 4 .* is polarised",
        ),
        ("e+ e- > mu+ mu-", "colour_correlated", {}, "every leg is colourless"),
        ("u u~ > z z", "spin_correlated", {}, "no leg is a massless vector boson"),
    ],
)
def test_refusals(card, output, options, message):
    with pytest.raises(feynjit.InputError, match=message):
        one(load(card, **options), moving_event(load(card)), output)


def test_the_knr_basis_refuses_a_mass_for_each_event():
    process = load("g g > t t~", density_legs=(3, 4), density_basis="knr")
    momenta, _ = process.random_events(1)
    plain = process.evaluate(momenta, outputs=["density"])["density"]
    same = {"WT": process.parameter("WT")}
    own = process.evaluate(momenta, outputs=["density"], parameters=same)["density"]
    assert np.allclose(own, plain, rtol=1e-12, atol=1e-14)
    with pytest.raises(feynjit.InputError, match="one mass of leg"):
        process.evaluate(momenta, outputs=["density"], parameters={"MT": 173.0})


def test_a_server_emits_a_kernel_with_correlations(server):
    path = server.load("g g > t t~") + "/emit?stage=correlations"
    response = server.send("GET", path + "&correlations=colour_correlated")
    assert response.status == 200
    assert response.data != server.send("GET", path).data


def test_a_mixed_batch_has_the_outputs_whose_shapes_agree():
    process = load("generate g g > t t~\nadd process u u~ > t t~", density_legs=(3, 4))
    momenta, which = process.random_events(7, subprocess=0)[0], np.arange(7) % 3 % 2
    for output in ("colour_correlated", "spin_correlated", "density", "d_momenta"):
        mixed = one(process, momenta, output, subprocess=which)
        assert np.any(mixed)
        for index in (0, 1):
            alone = one(process, momenta[which == index], output, subprocess=index)
            np.testing.assert_array_equal(mixed[which == index], alone, err_msg=output)


def test_a_mixed_batch_names_the_shapes_that_differ():
    process = load("generate g g > t t~\nadd process g g > t t~ g\nadd process u u~ > z z", density_legs=(3,))
    momenta, which = process.random_events(2, subprocess=1)[0], np.ones(2, int)
    for output, cause in {
        "colour_correlated": "g g > t t~ has 4 legs and g g > t t~ g has 5",
        "density": "g g > t t~ has 2 spin states and u u~ > z z has 3",
        "shares": "each has its own orders, diagrams",
    }.items():
        with pytest.raises(feynjit.InputError, match=f"`{output}` needs events of one .* since {cause}"):
            one(process, momenta, output, subprocess=which)
