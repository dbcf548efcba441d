"""Where the arrays of a call live: with NumPy on the host, or with PyTorch or CuPy on a GPU."""

import sys
from typing import Any

import numpy as np

from . import _dlpack
from ._dlpack import View
from ._library import DEVICE_MEMORY, InputError


def _device_of(array: Any) -> tuple[str, int] | None:
    """The back end and the card's number, for an array on a GPU."""
    if isinstance(array, np.ndarray) or not hasattr(array, "__dlpack_device__"):
        return None
    kind, number = array.__dlpack_device__()
    return (_dlpack.BACKEND_OF_DEVICE[kind], number) if kind in _dlpack.BACKEND_OF_DEVICE else None


class HostMemory:
    flags = 0
    stream = 0

    def empty(self, shape: tuple[int, ...], dtype: str) -> Any:
        return np.empty(shape, dtype)

    def view(self, array: Any) -> View:
        strides = tuple(stride // array.itemsize for stride in array.strides)
        return View(array.ctypes.data, array.dtype.name, array.shape, strides, array)

    def accept(self, name: str, given: Any, dtype: str) -> Any:
        """An array of this type with positive strides: `given` itself, if it is one."""
        if _device_of(given):
            raise InputError(f"{name} is on a GPU, and the momenta are not")
        array = np.asarray(given)
        if array.dtype.kind not in ("iuf" if dtype == "float64" else "iu"):
            raise TypeError(f"{name} must hold {dtype} numbers, not {array.dtype}")
        if name == "momenta" and array.dtype.kind == "f" and array.itemsize < 8:
            raise TypeError(
                f"momenta must be float64, since {array.dtype} leaves them off shell; if that will do, "
                "convert them with astype(float)"
            )
        if dtype == "int32" and array.dtype != dtype and np.any(array.astype(dtype) != array):
            raise InputError(f"{name} has a number that is out of range")
        array = array.astype(dtype, copy=False)
        return array if array.flags.aligned and min(array.strides, default=1) > 0 else array.copy()

    def packed(self, array: Any) -> Any:
        return np.ascontiguousarray(array)


class DeviceMemory:
    """Work is queued on the array library's current stream, and results come from its allocator."""

    flags = DEVICE_MEMORY

    def __init__(self, momenta: Any) -> None:
        self._like = momenta
        self._torch: Any = sys.modules.get("torch")
        self._cupy: Any = sys.modules.get("cupy")
        if self._torch and isinstance(momenta, self._torch.Tensor):
            self.stream: int = self._torch.cuda.current_stream(momenta.device).cuda_stream
        elif self._cupy and isinstance(momenta, self._cupy.ndarray):
            self._torch = None
            with momenta.device:
                self.stream = self._cupy.cuda.get_current_stream().ptr
        else:
            raise TypeError(f"GPU arrays must be PyTorch's or CuPy's, not {type(momenta).__name__}")

    def empty(self, shape: tuple[int, ...], dtype: str) -> Any:
        if self._torch:
            return self._like.new_empty(shape, dtype=getattr(self._torch, dtype))
        with self._like.device:
            return self._cupy.empty(shape, dtype)

    def view(self, array: Any) -> View:
        return _dlpack.view(array, self.stream or None)

    def accept(self, name: str, given: Any, dtype: str) -> Any:
        if _device_of(given) != _device_of(self._like):
            raise InputError(f"{name} must be on the same GPU as the momenta")
        seen = self.view(given)
        if seen.dtype != dtype:
            raise TypeError(f"on a GPU, {name} must be {dtype}, not {seen.dtype}")
        backwards = any(
            stride <= 0 and extent > 1 for stride, extent in zip(seen.strides, seen.shape, strict=True)
        )
        return self.packed(given) if backwards else given

    def packed(self, array: Any) -> Any:
        return array.contiguous() if hasattr(array, "contiguous") else self._cupy.ascontiguousarray(array)


Memory = HostMemory | DeviceMemory


def memory_of(momenta: Any, options: dict[str, str]) -> Memory:
    device = _device_of(momenta)
    if device is None:
        return HostMemory()
    first_card = options.get("device", "0").replace("all", "0").split(",")[0]
    if device != (options.get("backend"), int(first_card)):
        raise InputError(f"these momenta need the options backend={device[0]!r} and device={device[1]}")
    return DeviceMemory(momenta)
