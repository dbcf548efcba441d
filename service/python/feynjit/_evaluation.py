"""The results of a batch: at the process's parameters, or at each point of a scan."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from ctypes import c_void_p
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._batch import Batch, pieces
from ._library import EventError, InputError, Points, library, to_c_list
from ._memory import HostMemory
from ._outputs import allocate, results_in


@contextmanager
def counting_from(begin: int) -> Iterator[None]:
    """The library counts a refused event from 1, within its piece."""
    try:
        yield
    except InputError as error:
        if found := re.fullmatch(r"(?s)(.*?)\bevent (\d+): (.*)", str(error)):
            raise EventError(found[1], begin + int(found[2]) - 1, found[3]) from None
        raise


def evaluate(
    handle: c_void_p, subprocess: int, batch: Batch, outputs: Iterable[str], summed: bool
) -> dict[str, Any]:
    names = [*(["values"] if summed else []), *([outputs] if isinstance(outputs, str) else outputs)]
    arrays = {name: allocate(handle, subprocess, batch.memory, batch.count, name) for name in names}
    for begin, end in batch.ranges(256):
        results = results_in(handle, batch.memory, arrays, begin)
        with counting_from(begin):
            library.fj_evaluate(handle, subprocess, batch.events(begin, end), results)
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
        events, results = batch.events(begin, end), results_in(handle, batch.memory, {"values": part})
        for request.begin, request.end in pieces(len(table), 1):
            with counting_from(begin):
                library.fj_scan(handle, subprocess, request, events, results)
        if not whole:
            values[:, begin:end] = part
    return values.reshape(columns[0].shape + (() if batch.is_single else (batch.count,)))
