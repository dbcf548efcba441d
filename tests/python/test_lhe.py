"""Event files as arrays, and their events in a process. `eval` on the same file is the yardstick."""

import dataclasses
import gzip
import pickle
import subprocess
from pathlib import Path

import feynjit
import numpy as np
import pytest
from feynjit._library import PREFIX

SAMPLE = Path(__file__).parents[1] / "tools" / "reweight" / "top_pairs.lhe"


def command(*words, file=SAMPLE):
    return subprocess.run(
        [PREFIX / "bin" / "feynjit", "eval", file, "--events", file, *words], capture_output=True, text=True
    )


def columns(*words, file=SAMPLE):
    done = command(*words, file=file)
    assert done.returncode == 0, done.stderr
    return [np.array(line.split(), float) for line in done.stdout.splitlines()]


def changed(tmp_path, old, new):
    assert old in SAMPLE.read_text()
    path = tmp_path / "changed.lhe"
    path.write_text(SAMPLE.read_text().replace(old, new, 1))
    return path


@pytest.fixture(scope="module")
def process():
    return feynjit.load(SAMPLE)


@pytest.fixture(scope="module")
def events():
    (piece,) = feynjit.read_lhe(SAMPLE)
    return piece


def test_the_arrays_are_the_files(events):
    assert events.number.tolist() == [1, 2, 3, 4, 5]
    first = events[0]
    assert (first.process[0], first.weight[0], first.scale[0]) == (1, 717.79327, 446.8228)
    assert (first.alpha_qed[0], first.alpha_s[0]) == (7.546771e-3, 0.1028674)
    assert first.pdg[0].tolist() == [21, 21, 6, -6, 21]
    assert first.status[0].tolist() == [-1, -1, 1, 1, 1]
    assert (first.mothers[0, 2].tolist(), first.colours[0, 3].tolist()) == ([1, 2], [0, 504])
    assert first.momenta[0, 4].tolist() == [96.886817537, -42.610241564, 78.263941867, 38.028648801]
    assert (first.mass[0, 2], first.helicity[0, 2]) == (173, 1)
    short = events[events.process == 0]
    assert len(short) > 0
    assert not short.status[:, 4].any() and not short.momenta[:, 4].any()


def test_pieces_of_a_packed_file_with_other_line_ends(events, tmp_path):
    path = tmp_path / "events.lhe.gz"
    path.write_bytes(gzip.compress(b"\xef\xbb\xbf" + SAMPLE.read_bytes().replace(b"\n", b"\r\n")))
    pieces = list(feynjit.read_lhe(path, size=2))
    assert [len(piece) for piece in pieces] == [2, 2, 1]
    assert np.array_equal(np.concatenate([piece.momenta[:, :4] for piece in pieces]), events.momenta[:, :4])


def test_further_weights(tmp_path):
    weights = "<rwgt>\n<wgt id='up'> +1.5D+02 </wgt><wgt id=\"down\">3</wgt>\n</rwgt>\n</event>"
    (piece,) = feynjit.read_lhe(changed(tmp_path, "</event>", weights))
    assert (piece.weights["up"][0], piece.weights["down"][0]) == (150, 3)
    assert np.isnan(piece[1:].weights["up"]).all()


def test_values_are_the_commands(process, events):
    assert np.allclose(process(events), np.concatenate(columns()), rtol=1e-13, atol=0)
    assert np.allclose(
        pickle.loads(pickle.dumps(process))(events[::-1]), process(events)[::-1], rtol=1e-13, atol=0
    )
    own = process.evaluate(events, outputs=["at_helicity"], summed=False)["at_helicity"]
    assert np.allclose(own, np.concatenate(columns("--helicity", "event")), rtol=1e-13, atol=0)
    assert np.allclose(own, np.concatenate(columns("--columns", "at_helicity")), rtol=1e-13, atol=0)
    assert process(events[:0]).shape == (0,)


@pytest.mark.parametrize("frame", ["file", "partonic"])
def test_rows_in_a_frame(process, events, frame):
    found = process.evaluate(events, outputs=["helicity_values"], frame=frame)
    for index, row in enumerate(columns("--columns", "momenta,helicity_values", "--frame", frame)):
        legs = process.subprocesses[found["subprocess"][index]].legs
        momenta, values = row[: 4 * legs].reshape(legs, 4), row[4 * legs :]
        assert np.allclose(found["helicity_values"][index, : len(values)], values, rtol=1e-12, atol=0)
        assert not found["helicity_values"][index, len(values) :].any()
        assert (abs(momenta[:2, 3].sum()) < 1e-6) == (frame == "partonic")


def test_the_rest_frame_of_some_legs(process, events):
    for batch in process.match(events, frame=(3, 4)):
        is_pair = np.isin(batch.particles, [2, 3])[..., None]
        assert np.abs((batch.momenta * is_pair).sum(axis=1)[:, 1:]).max() < 1e-6


def test_inputs_follow_their_events(process, events):
    alpha_s = np.linspace(0.1, 0.14, 5)
    powers = (events.status != 0).sum(axis=1) - 2
    assert np.allclose(
        process(events, alpha_s), process(events) * (alpha_s / events.alpha_s) ** powers, atol=0
    )


def test_the_command_draws_what_a_file_lacks():
    rows = columns("--columns", "value,weighted,diagram,helicity,colour,rnd_colour,status")
    for value, weighted, diagram, helicity, colour, _, status in rows:
        assert 0 < weighted <= value and min(diagram, helicity, colour) >= 1 and status == 0
    assert rows[0][1] < rows[0][0] and len({row[5] for row in rows}) == 5


def test_an_event_that_fits_in_two_ways(tmp_path):
    path = changed(
        tmp_path,
        "add process p p > t t~ j @1",
        "add process p p > t t~ j @1\nadd process g g > t t~ g QED=0 / h @1",
    )
    twice, (piece,) = feynjit.load(path), feynjit.read_lhe(path)
    assert twice(piece)[0] == pytest.approx(2 * columns()[0][0], rel=1e-12)
    with pytest.raises(feynjit.InputError, match="event 1 fits the process in 2 ways"):
        twice.evaluate(piece, outputs=["helicity_values"])
    assert (
        "event 1: it fits the process in several ways"
        in command("--columns", "value,status", file=path).stderr
    )


def test_faults_name_the_files_event(process, events, tmp_path):
    with pytest.raises(
        feynjit.InputError, match=r"top_pairs.lhe: event 1: g g > t t~ g matches no subprocess"
    ):
        feynjit.load("g g > t t~")(events)
    with pytest.raises(feynjit.InputError, match=r"top_pairs.lhe: event 3: "):
        process(dataclasses.replace(events, momenta=events.momenta * 1000)[2])
    with pytest.raises(feynjit.InputError, match=r"changed.lhe:\d+: event 1: the px is 'oops'"):
        list(feynjit.read_lhe(changed(tmp_path, "-1.9377612971e+02", "oops")))
    path = changed(tmp_path, "-1.9377612971e+02", "-2.9377612971e+02")
    assert "event 1: in g g > t t~ g, " in command("--columns", "momenta", file=path).stderr
    assert [row[0] for row in columns("--columns", "status", file=path)] == [6, 0, 0, 0, 0]


def test_wrong_arguments(process, events):
    for action, message in [
        (lambda: feynjit.read_lhe(__file__), "not a Les Houches event file"),
        (lambda: feynjit.read_lhe(SAMPLE, size=0), "from 1 up"),
        (lambda: process.evaluate(events, frame="lab"), "'file', 'partonic'"),
        (lambda: process.evaluate(events, frame=(0, 1)), "counted from 1"),
        (lambda: process.evaluate(events.momenta, frame="file"), "a frame needs"),
        (lambda: process.evaluate(events, subprocess=0), "finds its own"),
        (lambda: process(events, np.ones(3)), r"the shape \(5,\)"),
        (
            lambda: process(dataclasses.replace(events, status=events.status[:2])),
            "status must have the shape",
        ),
    ]:
        with pytest.raises(feynjit.InputError, match=message):
            action()
