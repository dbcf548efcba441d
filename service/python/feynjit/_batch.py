"""The arrays of a call, checked, and cut into pieces between which Python can see a Ctrl-C."""

import numbers
import threading
import time
from collections.abc import Iterator, Mapping
from typing import Any

from ._library import Events, InputError, to_c_list
from ._memory import Memory

_PIECE_SECONDS = 0.2
_INTEGER_INPUTS = {"subprocess", "channel", "colour_channel", "helicity"}
_BYTES = {"float64": 8, "int32": 4}


def pieces(count: int, first: int, worth: float = 1) -> Iterator[tuple[int, int]]:
    """Ranges that begin at the size `first`, and grow until the caller's work on one takes long enough."""
    begin, size = 0, first
    while begin < count:
        started = time.perf_counter()
        end = min(begin + size, count)
        yield begin, end
        room = _PIECE_SECONDS * worth / max(time.perf_counter() - started, 1e-9)
        begin, size = end, int(size * min(max(room, 1), 16))


class Batch:
    def __init__(self, memory: Memory, momenta: Any, legs: int, inputs: dict[str, Any]) -> None:
        self.memory = memory
        momenta = memory.accept("momenta", momenta, "float64")
        shape = tuple(momenta.shape)
        if len(shape) not in (2, 3) or shape[-2:] != (legs, 4):
            raise InputError(f"momenta must have the shape (events, {legs}, 4) or ({legs}, 4), not {shape}")
        self.is_single = len(shape) == 2
        self._momenta = memory.view(momenta[None] if self.is_single else momenta)
        event_stride, leg_stride, component_stride = self._momenta.strides
        # The library takes no other layout on a GPU.
        if memory.flags and leg_stride != 4 * component_stride and event_stride != 1:
            self._momenta = memory.view(memory.packed(momenta).reshape(-1, legs, 4))
        self.count = self._momenta.shape[0]
        self._parameter_names: list[str] = []
        self._inputs = {
            name: memory.view(self._column(name, given))
            for name, given in inputs.items()
            if given is not None
        }
        self.has_picks = bool(self._inputs.keys() - {"alpha_s", "subprocess"})

    def take_parameters(self, parameters: Mapping[str, Any]) -> None:
        """Each is a number, or one for each event."""
        if not isinstance(parameters, Mapping) or not all(isinstance(name, str) for name in parameters):
            raise TypeError("parameters must map the names of inputs to their values")
        if not parameters:
            return
        rows = self.memory.empty((self.count, len(parameters)), "float64")
        for place, (name, given) in enumerate(parameters.items()):
            rows[:, place] = self._column(f"the parameter {name}", given)
        self._parameter_names = list(parameters)
        self._parameters = self.memory.view(rows)

    def _column(self, name: str, given: Any) -> Any:
        dtype = "int32" if name in _INTEGER_INPUTS else "float64"
        if self.memory.flags and isinstance(given, numbers.Integral if dtype == "int32" else numbers.Real):
            shape: tuple[int, ...] = ()
        else:
            given = self.memory.accept(name, given, dtype)
            shape = tuple(given.shape)
        if shape == (self.count,):
            return self.memory.packed(given)
        if shape != ():
            raise InputError(f"{name} must be one number or have the shape ({self.count},), not {shape}")
        column = self.memory.empty((self.count,), dtype)
        column[:] = given
        return column

    def ranges(self, first: int, worth: float = 1) -> Iterator[tuple[int, int]]:
        # A GPU's arrays go in one call, which only queues the work. Only the main thread sees a Ctrl-C.
        is_whole = self.memory.flags or threading.current_thread() is not threading.main_thread()
        return pieces(self.count, self.count if is_whole else first, worth)

    def events(self, begin: int, end: int) -> Events:
        event_stride, leg_stride, component_stride = (max(stride, 0) for stride in self._momenta.strides)
        events = Events(
            count=end - begin,
            momenta=self._momenta.address + 8 * begin * event_stride,
            event_stride=event_stride,
            leg_stride=leg_stride,
            component_stride=component_stride,
            flags=self.memory.flags,
            stream=self.memory.stream,
            **{name: view.address + begin * _BYTES[view.dtype] for name, view in self._inputs.items()},
        )
        if width := len(self._parameter_names):
            events.parameter_count, events.parameter_names = width, to_c_list(self._parameter_names)
            events.parameters = self._parameters.address + 8 * begin * width
        return events
