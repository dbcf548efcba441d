"""Reads where an array lies, through DLPack."""

import ctypes
import math
from dataclasses import dataclass
from typing import Any

BACKEND_OF_DEVICE = {2: "cuda", 10: "hip", 13: "cuda"}
_KINDS = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex", 6: "bool"}


class _Tensor(ctypes.Structure):
    _fields_ = [
        ("data", ctypes.c_size_t),
        ("device", ctypes.c_int32 * 2),
        ("ndim", ctypes.c_int32),
        ("kind", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("byte_offset", ctypes.c_uint64),
    ]


_open_capsule = ctypes.PYFUNCTYPE(ctypes.POINTER(_Tensor), ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


@dataclass
class View:
    address: int
    dtype: str
    shape: tuple[int, ...]
    strides: tuple[int, ...]  # in elements
    owner: object


def view(array: Any, stream: int | None = None) -> View:
    # The capsule is never consumed, so it releases the array when it goes.
    capsule = array.__dlpack__(stream=stream)
    tensor = _open_capsule(capsule, b"dltensor").contents
    shape = tuple(tensor.shape[: tensor.ndim])
    packed = [math.prod(shape[axis + 1 :]) for axis in range(tensor.ndim)]
    strides = tensor.strides[: tensor.ndim] if tensor.strides else packed
    dtype = f"{_KINDS.get(tensor.kind, 'unknown')}{tensor.bits}"
    return View(tensor.data + tensor.byte_offset, dtype, shape, tuple(strides), capsule)
