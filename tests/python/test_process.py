import copy
import itertools
import multiprocessing
import pickle
import pickletools
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import feynjit
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

DATA = Path(__file__).parents[1] / "data"


def test_values_match_the_reference(top_pair):
    lines = (DATA / "reference/gg_tt.txt").read_text().splitlines()
    table = np.array([line.split()[1:] for line in lines if line.startswith("event:")], float)
    assert len(table) > 1
    assert_allclose(top_pair(table[:, :16].reshape(-1, 4, 4), alpha_s=table[:, 16]), table[:, 17], rtol=1e-11)


def test_any_layout_gives_the_same_bits(top_pair, events):
    momenta, alpha_s = events
    values = top_pair(momenta, alpha_s)
    by_columns = np.ascontiguousarray(momenta.transpose(1, 2, 0)).transpose(2, 0, 1)
    for given in (np.asfortranarray(momenta), by_columns, momenta.tolist(), momenta.astype(">f8")):
        assert_array_equal(top_pair(given, alpha_s), values)
    for part in (slice(None, None, 3), slice(None, None, -1), slice(0, 0), slice(5, 6)):
        assert_array_equal(top_pair(momenta[part], alpha_s[part]), values[part])
    assert top_pair(momenta[600], alpha_s[600]) == values[600]
    assert_array_equal(top_pair(np.broadcast_to(momenta[1], (3, 4, 4)), alpha_s[1]), [values[1]] * 3)


def test_each_event_may_name_its_subprocess(events):
    process = feynjit.load("p p > t t~", backend="interpreter")
    momenta, alpha_s = events
    which = np.arange(len(momenta)) % len(process.subprocesses)
    values = process(momenta, alpha_s, subprocess=which)
    for each in process.subprocesses:
        own = which == each.index
        assert_array_equal(values[own], process(momenta[own], alpha_s[own], subprocess=each.name))
        assert process(momenta[0], subprocess=each) == process(momenta[0], subprocess=each.index)
    with pytest.raises(feynjit.InputError, match="another card"):
        process(momenta, subprocess=feynjit.load("g g > g g").subprocess())
    with pytest.raises(feynjit.InputError, match="9 subprocesses"):
        process(momenta)
    with pytest.raises(feynjit.InputError, match="no subprocess 9"):
        process(momenta, subprocess=which + 1)


def test_orders_add_up():
    process = feynjit.load("u u~ > t t~ QED=2", orders=True, backend="interpreter")
    found = process.evaluate(*process.random_events(300), outputs=["orders"])
    assert found["orders"].shape == (300, len(process.info()["orders"]))
    assert found["orders"].shape[1] > 1
    assert_allclose(found["orders"].sum(axis=1), found["values"], rtol=1e-12)


@pytest.mark.parametrize(
    ("call", "kind", "message"),
    [
        (lambda f, p: f(p[:, :3]), ValueError, r"\(events, 4, 4\)"),
        (lambda f, p: f(p.reshape(-1, 16)), ValueError, "shape"),
        (lambda f, p: f(p.astype(np.float32)), TypeError, "off shell"),
        (lambda f, p: f(p.astype(complex)), TypeError, "complex128"),
        (lambda f, p: f(None), TypeError, "momenta"),
        (lambda f, p: f(p, [0.1, 0.2]), ValueError, "alpha_s must be one number"),
        (lambda f, p: f(p, subprocess=-1), ValueError, "no subprocess -1"),
        (lambda f, p: f.evaluate(p, channel=1.5), TypeError, "int32"),
        (lambda f, p: f.evaluate(p, channel=2**32 + 1), ValueError, "out of range"),
        (lambda f, p: f.evaluate(p, outputs=["color"]), ValueError, "no output 'color'"),
        (lambda f, p: f.set_parameters(MTT=1), ValueError, "did you mean 'MT'"),
        (lambda f, p: f.set_parameters(MT="1"), TypeError, "str"),
        (lambda f, p: f.random_events(1, energy=100), ValueError, "threshold"),
        (lambda f, p: feynjit.load("g g > t t~", backend="gpu"), ValueError, "not one of cpu"),
        (lambda f, p: feynjit.load("g g > t t~ [QCD]"), ValueError, "process:1:.*loop"),
        (lambda f, p: feynjit.Process("g g > t t~"), TypeError, "feynjit.load"),
        (lambda f, p: feynjit.load("absent.dat"), FileNotFoundError, "absent.dat"),
    ],
)
def test_a_mistake_is_an_error(top_pair, events, call, kind, message):
    with pytest.raises(kind, match=message):
        call(top_pair, events[0])


def test_a_closed_process_is_an_error(top_pair, events):
    with top_pair.copy() as process:
        process(*events)
    process.close()
    with pytest.raises(feynjit.InputError, match="closed"):
        process(*events)


def test_a_warning_of_the_library_is_one_of_python():
    with pytest.warns(feynjit.InputWarning, match="discards") as caught:
        feynjit.load("generate g g > g g\ngenerate g g > t t~")
    assert caught[0].filename == __file__


def test_only_what_is_listed_is_public():
    assert [name for name in dir(feynjit) if not name.startswith("_")] == feynjit.__all__
    assert {getattr(feynjit, name).__module__ for name in feynjit.__all__} == {"feynjit"}


def test_facts_of_a_process(top_pair):
    assert top_pair.subprocesses == (feynjit.Subprocess(0, "g g > t t~", (21, 21), (6, -6), 3),)
    assert repr(top_pair) == "<feynjit.Process g g > t t~>"
    assert "MZ" in top_pair.inputs and "MW" not in top_pair.inputs
    info = top_pair.info()
    assert (info["helicities"], info["colour_flows"], info["denominator"]) == (16, 2, 256)
    assert info["masses"] == [0, 0, 173, 173]


def test_compile_fills_the_cache_and_tune_gives_its_gain(tmp_path, monkeypatch):
    monkeypatch.setenv("FEYNJIT_CACHE_DIR", str(tmp_path))
    # No other test has this kernel, so it is not in memory.
    feynjit.load("ve ve~ > vm vm~").compile()
    assert any(tmp_path.iterdir())
    assert feynjit.load("g g > t t~", backend="interpreter").tune(0.1) >= 1


def test_the_package_runs_the_command():
    done = subprocess.run([sys.executable, "-m", "feynjit", "--version"], capture_output=True, text=True)
    assert feynjit.__version__ in done.stdout


def test_a_scan_equals_a_loop_over_its_points():
    top_pair = feynjit.load("g g > t t~", allow_off_shell=True)
    momenta, alpha_s = top_pair.random_events(5000)
    masses, widths = np.array([170, 173, 176]), np.array([0, 1.5])
    grid = top_pair.scan(momenta, {"MT": masses[:, None], "WT": widths}, alpha_s)
    assert grid.shape == (3, 2, 5000)
    assert top_pair.parameter("MT") == 173
    alone = top_pair.copy()
    for (i, j), _ in np.ndenumerate(grid[..., 0]):
        alone.set_parameters(MT=masses[i], WT=widths[j])
        assert_allclose(grid[i, j], alone(momenta, alpha_s), rtol=1e-12)


def test_a_pickle_keeps_options_and_parameters_and_needs_no_card(tmp_path):
    shutil.copytree(DATA / "models/contact", tmp_path / "contact")
    card = tmp_path / "card.dat"
    card.write_text("import model contact\ngenerate la la~ > lb lb~\n")
    process = feynjit.load(card, parameters={"cV": 1 / 3}, backend="interpreter")
    process.set_options(diagrams_per_group=1)
    card.unlink()
    events = process.random_events(4)
    for twin in (pickle.loads(pickle.dumps(process)), copy.deepcopy(process), process.copy()):
        assert twin.info()["groups"] == [1, 1]
        assert_array_equal(twin(*events), process(*events))
        twin.set_parameters(cV=1)
    assert process.parameter("cV") == 1 / 3


def test_a_model_given_by_its_path_may_move_but_the_built_in_one_does_not_stand_in(tmp_path, monkeypatch):
    shutil.copytree(DATA.parents[1] / "ir/model/builtin/sm", tmp_path / "my models/sm")
    process = feynjit.load("g g > t t~", model=tmp_path / "my models/sm", backend="interpreter")
    stored = pickle.dumps(process)
    (tmp_path / "my models").rename(tmp_path / "moved")
    with pytest.raises(feynjit.InputError, match="only the built-in one"):
        pickle.loads(stored)
    monkeypatch.setenv("FEYNJIT_MODEL_PATH", str(tmp_path / "moved"))
    events = process.random_events(2)
    assert_array_equal(pickle.loads(stored)(*events), process(*events))


def test_a_pickle_of_the_first_release_opens_and_a_later_format_is_refused():
    process = pickle.loads((DATA / "stored/process_1.pickle").read_bytes())
    reference = feynjit.load("g g > t t~", parameters={"MT": 500 / 3}, zero_t_channel_widths=True)
    events = reference.random_events(2)
    assert_allclose(process(*events), reference(*events), rtol=1e-12)
    assert_array_equal(process.numbering().helicities, list(itertools.product((1, -1), repeat=4)))
    assert process.info()["groups"] == [1, 1, 1]

    stored = pickle.dumps(process, protocol=2)
    names = [argument for code, argument, _ in pickletools.genops(stored) if code.name == "GLOBAL"]
    assert names == ["feynjit Process"]
    with pytest.raises(feynjit.InputError, match="format 2, which needs a later feynjit"):
        feynjit.Process.__new__(feynjit.Process).__setstate__({"format": 2})


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_pool_of_processes(top_pair, events, method):
    with multiprocessing.get_context(method).Pool(1) as pool:
        parts = pool.map(top_pair, np.array_split(events[0], 2))
    assert_array_equal(np.concatenate(parts), top_pair(events[0]))


def test_diagrams_show_in_a_notebook(top_pair):
    diagrams = top_pair.diagrams()
    pictures = [diagram._repr_svg_() for diagram in diagrams]
    assert len(set(pictures)) == 3
    for picture in pictures:
        assert ElementTree.fromstring(picture).tag == "{http://www.w3.org/2000/svg}svg"
        assert picture in diagrams._repr_html_()


def test_every_event_is_inspected(events):
    process = feynjit.load("g g > t t~", backend="interpreter")
    momenta = events[0][:2]
    process(momenta)
    with pytest.raises(feynjit.InputError, match="look like px py pz E"):
        process(np.roll(momenta, -1, axis=2))
    with pytest.raises(feynjit.InputError, match="event 1, counted from 0: particle 3 is off shell"):
        process(np.asfortranarray([momenta[0], 2 * momenta[1]]))
    with pytest.raises(feynjit.InputError, match="with MT = 170: .* particle 3 is off shell"):
        process.scan(momenta, {"MT": [173, 170]})
