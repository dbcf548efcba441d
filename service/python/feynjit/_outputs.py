"""The outputs that the library has, from its own table."""

from ctypes import c_void_p
from dataclasses import dataclass
from typing import Any

from ._library import ALL, InputError, Results, query_integers, query_text
from ._memory import Memory


@dataclass(frozen=True)
class _Output:
    dtype: str
    offset: int
    extents: list[str]


_table: dict[str, _Output] = {}


def _find(handle: c_void_p, name: str) -> _Output:
    if not _table:
        rows = [line.split() for line in query_text(handle, 0, "outputs").splitlines()]
        _table.update({row[0]: _Output(row[1], int(row[2]), row[3:]) for row in rows})
    if name not in _table:
        raise InputError(f"there is no output {name!r}; choose from {', '.join(_table)}")
    return _table[name]


def allocate(handle: c_void_p, subprocess: int, memory: Memory, count: int, name: str) -> Any:
    output = _find(handle, name)
    # The library refuses a mixed batch unless every subprocess has the shape of the first.
    index = 0 if subprocess == ALL else subprocess
    extents = (query_integers(handle, index, key)[0] for key in output.extents if key != "parts")
    return memory.empty((count, *extents), "complex128" if "parts" in output.extents else output.dtype)


def results_in(handle: c_void_p, memory: Memory, arrays: dict[str, Any], begin: int = 0) -> Results:
    results = Results()
    for name, array in arrays.items():
        results.point(_find(handle, name).offset, memory.view(array[begin:]).address)
    return results
