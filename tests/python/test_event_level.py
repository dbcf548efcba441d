import dataclasses
import pickle

import feynjit
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal


def pick(weights, random):
    return 1 + (np.cumsum(weights, axis=1) / weights.sum(axis=1, keepdims=True) <= random[:, None]).sum(
        axis=1
    )


def test_the_outputs_agree_with_each_other(top_pair, events):
    rows = np.arange(len(events[0]))
    random = np.random.default_rng(1).random((3, len(rows)))
    found = top_pair.evaluate(
        *events,
        outputs=[
            "weighted",
            "at_helicity",
            "helicity",
            "colour",
            "diagram",
            "shares",
            "helicity_values",
            "amplitudes",
            "flow_values",
        ],
        helicity=rows % 16 + 1,
        random_helicity=random[0],
        random_colour=random[1],
        random_diagram=random[2],
    )
    assert_allclose(found["helicity_values"].sum(axis=1), top_pair(*events), rtol=1e-12)
    assert_allclose(found["at_helicity"], found["helicity_values"][rows, rows % 16], rtol=1e-12)
    assert_array_equal(found["helicity"], pick(found["helicity_values"], random[0]))
    assert_array_equal(found["diagram"], pick(found["shares"], random[2]))
    assert_allclose(
        found["weighted"], found["values"] * found["shares"][rows, found["diagram"] - 1], rtol=1e-12
    )
    allowed = np.array(
        [[flow in channel.flows for flow in (1, 2)] for channel in top_pair.numbering().channels]
    )
    flows = (abs(found["amplitudes"]) ** 2).sum(axis=1)
    assert_allclose(found["flow_values"], flows, rtol=1e-12)
    assert_array_equal(found["colour"], pick(flows * allowed[found["diagram"] - 1], random[1]))


def test_one_helicity_needs_no_sum(top_pair, events):
    rows = np.arange(len(events[0]))
    parts = top_pair.evaluate(*events, outputs="helicity_values")["helicity_values"]
    found = top_pair.evaluate(
        *events,
        outputs=["at_helicity", "sampled", "sampled_helicity"],
        summed=False,
        helicity=rows % 16 + 1,
        random_helicity=np.random.default_rng(1).random(len(rows)),
    )
    assert "values" not in found
    assert_allclose(found["at_helicity"], parts[rows, rows % 16], rtol=1e-9)
    assert_allclose(found["sampled"], 16 * parts[rows, found["sampled_helicity"] - 1], rtol=1e-9)
    with pytest.raises(feynjit.InputError, match="values"):
        top_pair.evaluate(*events, outputs="weighted", summed=False)


def test_a_faulty_event_is_named_or_flagged(top_pair, events):
    channel = np.ones(len(events[0]), int)
    channel[650] = 4
    with pytest.raises(feynjit.InputError, match="event 650, counted from 0: diagram 4 is not a channel"):
        top_pair.evaluate(*events, channel=channel, outputs=["weighted"])
    status = top_pair.evaluate(*events, channel=channel, outputs=["weighted", "status"])["status"]
    assert_array_equal(status, 3 * (channel == 4))


def test_a_numbering_from_arrays_survives_options_copies_and_pickles(top_pair, events):
    own = top_pair.numbering()
    assert (own.helicities.shape, own.flows.shape) == ((16, 4), (2, 4, 2))
    assert {channel.propagators for channel in own.channels} == {
        (((3, 4), 21),),
        (((2, 4), 6),),
        (((2, 3), 6),),
    }
    process = top_pair.copy()
    process.set_numbering(dataclasses.replace(own, helicities=own.helicities[::-1]))
    process.set_options(backend="interpreter")
    expected = top_pair.evaluate(events[0][0], outputs="helicity_values")["helicity_values"][::-1]
    for twin in (process, process.copy(), pickle.loads(pickle.dumps(process))):
        found = twin.evaluate(events[0][0], outputs="helicity_values")["helicity_values"]
        assert_allclose(found, expected, rtol=1e-9)
    with pytest.raises(feynjit.InputError):
        process.set_numbering(dataclasses.replace(own, flows=own.flows[:1]))


def test_a_numbering_from_a_folder(top_pair, tmp_path):
    helicities = top_pair.numbering().helicities[::-1]
    np.savetxt(tmp_path / "helicities.txt", helicities, fmt="%d")
    (tmp_path / "flows.txt").write_text("501,502 502,503 501,0 0,503\n502,503 501,502 501,0 0,503\n")
    (tmp_path / "diagrams.txt").write_text("1 3,4:21 | 1 2\n2 2,4:6 | 1\n3 2,3:6 | 2\n")
    process = top_pair.copy()
    process.set_numbering(tmp_path)
    assert_array_equal(process.numbering().helicities, helicities)
    assert process.numbering().channels[1] == feynjit.Channel(2, (((2, 4), 6),), (1,))
