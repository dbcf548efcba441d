"""Events, and the library's answers to them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from wire import WrongAnswer

Arrays = dict[str, NDArray[Any]]
"""By the protocol's names, with a row for each event."""

# Between two schedules in double precision.
_ROUNDING = 1e-9


def rows(arrays: Arrays, chosen: slice) -> Arrays:
    return {name: array[chosen] for name, array in arrays.items()}


def pack(arrays: Arrays) -> bytes:
    return b"".join(array.tobytes() + bytes(-array.nbytes % 8) for array in arrays.values())


def unpack(body: bytes, like: Arrays) -> Arrays:
    ends = np.cumsum([array.nbytes + -array.nbytes % 8 for array in like.values()])
    if len(body) != ends[-1]:
        raise WrongAnswer(f"{len(body)} bytes in place of {ends[-1]}")
    return {
        name: np.frombuffer(body, array.dtype, array.size, start)
        for (name, array), start in zip(like.items(), [0, *ends], strict=False)
    }


def binary_target(path: str, events: Arrays, outputs: Arrays) -> str:
    inputs = ",".join(name for name in events if name != "momenta")
    return f"{path}/evaluate?events={len(events['momenta'])}&inputs={inputs}&outputs={','.join(outputs)}"


def check(found: Arrays, allowed: Sequence[Arrays], is_exact: bool) -> None:
    """All of an answer must be one of those allowed."""

    def agree(a: NDArray[Any], b: NDArray[Any]) -> bool:
        if is_exact or a.shape != b.shape:
            return np.array_equal(a, b, equal_nan=True)
        return np.allclose(a, b, rtol=_ROUNDING, atol=0, equal_nan=True)

    if not any(all(agree(found[name], each[name]) for name in each) for each in allowed):
        how = "in their bits" if is_exact else "beyond rounding"
        raise WrongAnswer(f"the results of {len(found['values'])} events differ from the library's {how}")
