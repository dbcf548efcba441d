"""Polynomials in coefficients: from Python, over the server, and for an event file."""

import itertools
import re
import subprocess
import sys

import feynjit
import numpy as np
import pytest
from serving import PROGRAM, SOURCES, same_bits

MODELS = SOURCES / "tests/data/models"
CARD = "import model top_eft\ngenerate u u~ > t t~ NP<=1\nadd process g g > t t~ NP<=1"
POINT = {"ctGRe": 0.7, "ctGIm": -1.1, "ctu8": 2.0}


def products(names):
    return np.array([np.prod([POINT.get(factor, 1) for factor in name.split("*")]) for name in names])


def reweight(*words):
    command = [PROGRAM, "reweight", "--model-path", MODELS, "--backend", "interpreter", *words]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    file = tmp_path_factory.mktemp("sample") / "events.lhe"
    script = SOURCES / "examples/eft/make_events.py"
    file.write_bytes(subprocess.check_output([sys.executable, script, "20", MODELS]))
    return file


def test_terms_of_a_mixed_batch_give_the_values():
    process = feynjit.load(CARD, model_path=MODELS)
    momenta, alpha_s = process.random_events(300, subprocess=0)
    which = np.arange(300) % 2
    found = process.evaluate(momenta, alpha_s, subprocess=which, outputs=["polynomial"], wrt=["ctG*", "ctu8"])
    assert process.wrt == tuple(POINT)
    assert process.terms[:6] == ("1", *POINT, "ctGRe*ctGRe", "ctGRe*ctGIm")
    process.set_parameters(POINT)
    expected = process(momenta, alpha_s, subprocess=which)
    np.testing.assert_allclose(found["polynomial"] @ products(process.terms), expected, rtol=1e-12)
    process.set_parameters({"block:smeft": 0})
    np.testing.assert_allclose(found["values"], process(momenta, alpha_s, subprocess=which), rtol=1e-13)


def test_mistaken_names(top_pair, events):
    with top_pair.copy() as process:
        with pytest.raises(feynjit.InputError, match="the option `wrt`"):
            process.evaluate(*events, outputs=["polynomial"])
        with pytest.raises(feynjit.InputError, match="did you mean 'ymtau'"):
            process.evaluate(*events, outputs=["polynomial"], wrt="ymtua")
        with pytest.raises(feynjit.InputError, match="the mass of t"):
            process.evaluate(*events, outputs=["polynomial"], wrt="MT")


def test_a_server_gives_the_same_terms(server):
    options = {"wrt": "ymt*", "unroll": "off"}
    local = feynjit.load("g g > t t~ h", **options)
    remote = feynjit.load("g g > t t~ h", backend="remote", server=server.url, **options)
    events = local.random_events(5)
    found, expected = (each.evaluate(*events, outputs=["polynomial"]) for each in (remote, local))
    assert same_bits(found["polynomial"], expected["polynomial"])
    np.testing.assert_allclose(found["polynomial"][:, 3] * local.parameter("ymt") ** 2, found["values"])
    assert not found["polynomial"][:, [0, 1, 2, 4, 5]].any()


@pytest.mark.parametrize("helicity", ["sum", "event"])
def test_expanded_weights_give_the_ordinary_ones(sample, tmp_path, helicity):
    signs, events = itertools.cycle([" 0 1", " 0 -1"]), tmp_path / "events.lhe"
    events.write_text(re.sub(r" 0 9$", lambda _: next(signs), sample.read_text(), flags=re.MULTILINE))
    common = (events, "--helicity", helicity, "--set", "cQj1=1.5")
    settings = [word for name, value in POINT.items() for word in ("--set", f"{name}={value}")]
    assert reweight(*common, *settings, "-o", tmp_path / "one.npz").returncode == 0
    for name in ("terms.npz", "terms.lhe"):
        assert reweight(*common, "--expand", "ctG*,ctu8", "-o", tmp_path / name).returncode == 0
    one, terms = np.load(tmp_path / "one.npz"), np.load(tmp_path / "terms.npz")
    (written,) = feynjit.read_lhe(tmp_path / "terms.lhe")
    assert list(one["names"]) == ["rwgt_1"] and list(terms["inputs"]) == list(POINT)
    assert same_bits(terms["old_weights"], written.weight)
    np.testing.assert_allclose(terms["weights"] @ products(terms["names"]), one["weights"][:, 0], rtol=1e-9)
    for name, column in zip(terms["names"], terms["weights"].T, strict=True):
        np.testing.assert_allclose(written.weights[f"term_{name}"], column, rtol=1e-7)


def test_a_sample_of_another_model_is_expanded_by_a_reweight_card(tmp_path):
    card = tmp_path / "card.dat"
    card.write_text(
        "change model top_eft\nchange process p p > t t~ NP<=1\nchange process p p > t t~ j NP<=1 --add\n"
        "change helicity False\nlaunch\n"
    )
    events = SOURCES / "tests/tools/reweight/top_pairs.lhe"
    done = reweight(events, "--reweight-card", card, "--expand", "c*", "-o", tmp_path / "terms.npz")
    assert done.returncode == 0, done.stderr
    table = np.load(tmp_path / "terms.npz")
    assert table["weights"].shape == (5, 28) and table["weights"][:, 1].all()
    np.testing.assert_allclose(table["weights"][:, 0], table["old_weights"], rtol=1e-5)


@pytest.mark.parametrize(
    ("words", "output", "message"),
    [
        (["--expand", "ctGre,cXY"], "out.npz", "--expand: the model top_eft has no parameter 'cXY'"),
        (["--expand", "Lambda"], "out.npz", "depends on Lambda through a denominator"),
        (["--expand", ""], "out.lhe", "--expand: the value is empty"),
        (["--expand", "c*"], "out.parquet", "only be written as .npz"),
        (["--wrt", "c*"], "out.lhe", "--expand names the inputs"),
    ],
)
def test_a_refused_expansion_writes_nothing(sample, tmp_path, words, output, message):
    done = reweight(sample, *words, "-o", tmp_path / output)
    assert done.returncode == 2 and message in done.stderr
    assert not list(tmp_path.iterdir())
