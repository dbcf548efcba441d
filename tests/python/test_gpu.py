"""Arrays through DLPack. The tests on a card need no Clang: their reference is the interpreter."""

import contextlib
import importlib

import feynjit
import numpy as np
import pytest
from feynjit import _dlpack
from numpy.testing import assert_allclose, assert_array_equal


def test_dlpack_gives_the_place_and_the_strides():
    array = np.zeros((6, 5, 4))[1::2].transpose(0, 2, 1)
    view = _dlpack.view(array)
    assert (view.address, view.dtype) == (array.ctypes.data, "float64")
    assert (view.shape, view.strides) == ((3, 4, 5), (40, 1, 4))
    assert _dlpack.view(np.zeros((2, 3), np.int32)).strides == (3, 1)


def test_a_gpu_array_needs_a_gpu_back_end():
    class OnCard:
        def __dlpack_device__(self):
            return 2, 1

    with pytest.raises(feynjit.InputError, match="backend='cuda' and device=1"):
        feynjit.load("g g > t t~")(OnCard())


class Arrays:
    def __init__(self, name):
        self.module = importlib.import_module(name)
        self.is_torch = name == "torch"
        self.up(np.zeros(1))

    def up(self, array):
        return self.module.from_numpy(array).cuda() if self.is_torch else self.module.asarray(array)

    def down(self, array):
        return array.cpu().numpy() if self.is_torch else array.get()

    def own_stream(self):
        cuda = self.module.cuda
        return cuda.stream(cuda.Stream()) if self.is_torch else cuda.Stream(non_blocking=True)


@pytest.fixture(params=["torch", "cupy"])
def arrays(request):
    try:
        return Arrays(request.param)
    except (ImportError, RuntimeError, AssertionError):
        pytest.skip(f"no GPU with {request.param}")


@pytest.fixture
def case(arrays):
    reference = feynjit.load("g g > t t~ g", backend="interpreter")
    return feynjit.load("g g > t t~ g", backend="cuda"), reference, *reference.random_events(257)


@pytest.mark.parametrize("own_stream", [False, True])
def test_values_stay_on_the_card(arrays, case, own_stream):
    process, reference, momenta, alpha_s = case
    expected = reference(momenta, alpha_s)
    with arrays.own_stream() if own_stream else contextlib.nullcontext():
        rows, alpha = arrays.up(momenta / 2) * 2, arrays.up(alpha_s)
        values = process(rows, alpha)
        assert type(values) is type(rows)
        assert values.device == rows.device
        assert_allclose(arrays.down(values), expected, rtol=1e-10)
        for order in ((1, 2, 0), (2, 1, 0)):
            stored = arrays.up(np.ascontiguousarray(momenta.transpose(order)))
            back = np.argsort(order).tolist()
            seen = stored.permute(back) if arrays.is_torch else stored.transpose(back)
            assert_array_equal(arrays.down(process(seen, alpha)), arrays.down(values))
        assert_allclose(arrays.down(process(rows[::2], 0.1)), reference(momenta[::2], 0.1), rtol=1e-10)
        assert_allclose(arrays.down(process(rows[3])), reference(momenta[3]), rtol=1e-10)
        points = {"WT": [0, 1, 20]}
        assert_allclose(arrays.down(process.scan(rows, points)), reference.scan(momenta, points), rtol=1e-10)


def test_momenta_are_not_copied(arrays, case):
    process, _, momenta, _ = case
    rows = arrays.up(momenta)
    events = process._batch(rows, None, {})[1].events(0, len(rows))
    assert events.momenta == (rows.data_ptr() if arrays.is_torch else rows.data.ptr)


def test_per_event_outputs_on_the_card(arrays, case):
    process, reference, momenta, alpha_s = case
    random = np.random.default_rng(1).random(len(momenta))
    outputs = ["status", "weighted", "helicity", "colour", "shares"]
    expected = reference.evaluate(momenta, alpha_s, outputs=outputs, channel=2, random_helicity=random)
    found = process.evaluate(
        arrays.up(momenta), arrays.up(alpha_s), outputs=outputs, channel=2, random_helicity=arrays.up(random)
    )
    for name, array in expected.items():
        assert_allclose(arrays.down(found[name]), array, rtol=1e-9, err_msg=name)


def test_a_batch_on_the_card_mixes_subprocesses(arrays):
    card = "generate g g > t t~\nadd process u u~ > t t~"
    process, reference = (feynjit.load(card, backend=backend) for backend in ("cuda", "interpreter"))
    momenta, which = reference.random_events(257, subprocess=0)[0], np.arange(257, dtype=np.int32) % 3 % 2
    expected = reference.evaluate(momenta, outputs=["colour_correlated"], subprocess=which)
    with arrays.own_stream():
        rows, indices = arrays.up(momenta), arrays.up(which)
        found = process.evaluate(rows, outputs=["colour_correlated"], subprocess=indices)
        for name, array in expected.items():
            assert_allclose(arrays.down(found[name]), array, rtol=1e-9, atol=1e-12, err_msg=name)


def test_mistakes_with_gpu_arrays(arrays, case):
    process, _, momenta, alpha_s = case
    with pytest.raises(TypeError, match="float32"):
        process(arrays.up(momenta.astype(np.float32)))
    with pytest.raises(feynjit.InputError, match="same GPU"):
        process(arrays.up(momenta), alpha_s)
    with pytest.raises(feynjit.InputError, match="is on a GPU"):
        process(momenta, arrays.up(alpha_s))
