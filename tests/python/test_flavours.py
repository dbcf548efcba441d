"""Sums over flavours, and subprocesses by their codes."""

import feynjit
import numpy as np
import pytest

PARTONS = (21, 1, 2, 3, 4, -1, -2, -3, -4)
ONES = dict.fromkeys(PARTONS, 1.0)


@pytest.fixture(scope="module")
def process() -> feynjit.Process:
    return feynjit.load("p p > z j", backend="interpreter")


def test_the_sum_is_that_of_the_subprocesses(process: feynjit.Process) -> None:
    momenta, alpha_s = process.random_events(300, subprocess=0)
    dice = np.random.default_rng(1)
    pdf1, pdf2 = ({code: dice.random(300) for code in PARTONS} for _ in range(2))
    terms = np.stack(
        [
            pdf1[each.incoming[0]] * pdf2[each.incoming[1]] * process(momenta, alpha_s, subprocess=each)
            for each in process.subprocesses
        ],
        axis=1,
    )
    found = process.flavour_terms(momenta, pdf1, pdf2, alpha_s, outgoing=(23, 0))
    np.testing.assert_allclose(found, terms, rtol=1e-12)
    with_gluon = [each.index for each in process.subprocesses if each.outgoing == (23, 21)]
    found = process.flavour_sum(momenta[:, [0, 1, 3, 2]], pdf1, pdf2, alpha_s, outgoing=(21, 23))
    np.testing.assert_allclose(found, terms[:, with_gluon].sum(axis=1), rtol=1e-12)


def test_one_event_gives_one_number(process: feynjit.Process) -> None:
    momenta, _ = process.random_events(2, subprocess=0)
    both = process.flavour_sum(momenta, ONES, ONES, outgoing=(23, 0))
    assert process.flavour_sum(momenta[1], ONES, ONES, outgoing=(23, 0)) == both[1]


def test_faults_are_named(process: feynjit.Process) -> None:
    momenta, _ = process.random_events(2, subprocess=0)
    with pytest.raises(feynjit.InputError, match="density for the code 2 in beam 2"):
        process.flavour_sum(momenta, {21: 1}, {21: 1}, outgoing=(23, 2))
    with pytest.raises(feynjit.InputError, match=r"final state \[0, 0\]"):
        process.flavour_sum(momenta, ONES, ONES, outgoing=(0, 0))
    with pytest.raises(feynjit.InputError, match=r"pdf2\[21\] must be one number or have the shape \(2,\)"):
        process.flavour_sum(momenta, ONES, {**ONES, 21: [1, 2, 3]}, outgoing=(23, 0))
    with pytest.raises(feynjit.InputError, match="event 0, counted from 0"):
        process.flavour_sum(momenta, ONES, ONES, outgoing=(0, 23))


def test_a_subprocess_is_found_by_its_codes_in_any_order(process: feynjit.Process) -> None:
    found, order = process.find((2, 21), (2, 23))
    assert (found.name, order) == ("u g > z u", [0, 1, 3, 2])
    assert feynjit.load("g u > z u").find((2, 21), (23, 2))[1] == [1, 0, 2, 3]
    with pytest.raises(feynjit.InputError, match="no subprocess has the codes 21 21 > 23 21"):
        process.find((21, 21), (23, 21))
    with pytest.raises(feynjit.InputError, match="2 subprocesses have the codes"):
        feynjit.load("generate u u~ > z{0} g\nadd process u u~ > z{T} g").find((2, -2), (21, 23))


def test_info_names_the_equal_subprocess(process: feynjit.Process) -> None:
    info = process.info("c g > z c")
    assert process.subprocesses[info["equal_to"]].name == "g u > z u"
    assert (info["mirrored"], info["permutation"]) == (True, [1, 0, 2, 3])
