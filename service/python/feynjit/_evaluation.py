"""The results of a batch: at the process's parameters, or at each point of a scan."""

from collections.abc import Iterable, Mapping
from ctypes import c_void_p
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._batch import Batch, pieces
from ._library import ALL, InputError, Points, library, query_integers, to_c_list
from ._memory import HostMemory

# The type of each output, and the keys of its extents after the event's.
_OUTPUTS = {
    "values": ("float64", ()),
    "status": ("uint8", ()),
    "orders": ("float64", ("orders",)),
    "errors": ("float64", ()),
    "weighted": ("float64", ()),
    "at_helicity": ("float64", ()),
    "helicity": ("int32", ()),
    "colour": ("int32", ()),
    "diagram": ("int32", ()),
    "shares": ("float64", ("diagrams",)),
    "helicity_values": ("float64", ("helicities",)),
    "amplitudes": ("complex128", ("helicities", "colour-flows")),
}
_FAULTS = {3: "a number that is not a channel", 4: "a random number outside [0, 1]", 5: "no such helicity"}


def _allocate(handle: c_void_p, subprocess: int, batch: Batch, name: str) -> Any:
    if name not in _OUTPUTS:
        raise InputError(f"there is no output {name!r}; choose from {', '.join(_OUTPUTS)}")
    dtype, keys = _OUTPUTS[name]
    if keys and subprocess == ALL:
        raise InputError(f"the output {name!r} needs events of one subprocess")
    extents = (query_integers(handle, subprocess, key)[0] for key in keys)
    return batch.memory.empty((batch.count, *extents), dtype)


def evaluate(handle: c_void_p, subprocess: int, batch: Batch, outputs: Iterable[str]) -> dict[str, Any]:
    names = ["values", *([outputs] if isinstance(outputs, str) else outputs)]
    # The library would count a faulty event from the start of its piece.
    checks = batch.has_picks and "status" not in names and not batch.memory.flags
    arrays = {name: _allocate(handle, subprocess, batch, name) for name in names + ["status"] * checks}
    for begin, end in batch.ranges(256):
        library.fj_evaluate(handle, subprocess, batch.events(begin, end), batch.results(arrays, begin))
    if checks:
        status = arrays.pop("status")
        for event in np.flatnonzero(status >= min(_FAULTS)):
            raise InputError(f"event {event}, counted from 0: {_FAULTS[status[event]]}")
    return {name: array[0] for name, array in arrays.items()} if batch.is_single else arrays


def scan(handle: c_void_p, subprocess: int, batch: Batch, points: Mapping[str, ArrayLike]) -> Any:
    if not points:
        raise InputError("a scan needs at least one parameter")
    columns = np.broadcast_arrays(*(HostMemory().accept(name, points[name], "float64") for name in points))
    table = np.ascontiguousarray(np.stack(columns, axis=-1).reshape(-1, len(points)))
    request = Points(
        count=len(table), name_count=len(points), names=to_c_list(list(points)), values=table.ctypes.data
    )
    values = batch.memory.empty((len(table), batch.count), "float64")
    for begin, end in batch.ranges(4096, worth=len(table)):
        whole = end - begin == batch.count
        part = values if whole else batch.memory.empty((len(table), end - begin), "float64")
        events, results = batch.events(begin, end), batch.results({"values": part})
        for request.begin, request.end in pieces(len(table), 1):
            library.fj_scan(handle, subprocess, request, events, results)
        if not whole:
            values[:, begin:end] = part
    return values.reshape(columns[0].shape + (() if batch.is_single else (batch.count,)))
