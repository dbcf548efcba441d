"""Subprocesses by the codes of their particles, and sums over them."""

import operator
from collections.abc import Iterable, Mapping
from ctypes import byref, c_int32, c_void_p
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._batch import Batch
from ._evaluation import counting_from
from ._library import Beam, Flavours, InputError, library
from ._memory import HostMemory
from ._outputs import results_in

Densities = Mapping[int, ArrayLike]


def to_codes(codes: Iterable[int]) -> NDArray[np.int32]:
    numbers = [operator.index(code) for code in codes]
    if any(abs(number) >= 2**31 for number in numbers):
        raise InputError(f"{max(numbers, key=abs)} is no PDG code")
    return np.array(numbers, np.int32)


def find(handle: c_void_p, incoming: Iterable[int], outgoing: Iterable[int]) -> tuple[int, list[int]]:
    beams = to_codes(incoming)
    codes = np.concatenate([beams, to_codes(outgoing)])
    index, order = c_int32(), np.empty(len(codes) + 1, np.int32)
    library.fj_find_by_codes(
        handle, len(beams), len(codes), codes.ctypes.data, byref(index), order.ctypes.data
    )
    return index.value, [int(leg) for leg in order[: len(codes)]]


def _table(name: str, densities: Densities, count: int) -> NDArray[np.float64]:
    if not isinstance(densities, Mapping):
        raise TypeError(f"{name} must map each PDG code to its density, as in {{21: gluon, 2: up}}")
    table = np.empty((count, len(densities)))
    for column, (code, given) in enumerate(densities.items()):
        values = HostMemory().accept(f"{name}[{code}]", given, "float64")
        if values.shape not in ((), (count,)):
            raise InputError(
                f"{name}[{code}] must be one number or have the shape ({count},), not {values.shape}"
            )
        table[:, column] = values
    return table


def add_up(
    handle: c_void_p,
    batch: Batch,
    densities: tuple[Densities, Densities],
    outgoing: NDArray[np.int32],
    terms: NDArray[np.float64] | None,
) -> Any:
    """Fills `terms` too, if it is given."""
    tables = [_table(f"pdf{side}", beam, batch.count) for side, beam in enumerate(densities, 1)]
    codes = [to_codes(beam) for beam in densities]
    arrays = {"values": np.empty(batch.count)}
    request = Flavours(outgoing_count=len(outgoing), outgoing=outgoing.ctypes.data)
    for begin, end in batch.ranges(256):
        for side in (0, 1):
            rows = tables[side][begin:]
            request.beams[side] = Beam(len(codes[side]), codes[side].ctypes.data, rows.ctypes.data)
        request.terms = None if terms is None else terms[begin:].ctypes.data
        results = results_in(handle, batch.memory, arrays, begin)
        with counting_from(begin):
            library.fj_sum_flavours(handle, request, batch.events(begin, end), results)
    return arrays["values"]
