"""Les Houches event files, as arrays."""

import ctypes
import dataclasses
import operator
import os
import weakref
from collections.abc import Iterable, Iterator, Mapping
from ctypes import POINTER, c_char_p, c_size_t, c_uint64, c_void_p
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ._library import InputError, _members, _Sized, declare, library, to_c
from ._recipe import Location, Option, Recipe

# In the order of fj_lhe_events: each array's type, and its shape after the events. -1 is the particles.
_ARRAYS: dict[str, tuple[str, tuple[int, ...]]] = {
    "number": ("int64", ()),
    "process": ("int32", ()),
    **dict.fromkeys(("weight", "scale", "alpha_qed", "alpha_s"), ("float64", ())),
    **dict.fromkeys(("pdg", "status", "helicity"), ("int32", (-1,))),
    **dict.fromkeys(("mothers", "colours"), ("int32", (-1, 2))),
    "momenta": ("float64", (-1, 4)),
    "mass": ("float64", (-1,)),
}


class RawEvents(_Sized):
    _fields_ = [
        *_members(c_size_t, "size count particles"),
        ("file", c_char_p),
        ("frame_legs", c_uint64),
        *_members(c_void_p, " ".join(_ARRAYS)),
        ("weight_count", c_size_t),
        ("weight_ids", POINTER(c_char_p)),
        ("weights", c_void_p),
    ]

    def shape_of(self, name: str) -> tuple[int, ...]:
        return (self.count, *(self.particles if extent < 0 else extent for extent in _ARRAYS[name][1]))


declare(library, "lhe_open", [c_void_p])
declare(library, "lhe_close", [])
declare(library, "lhe_query_text", [c_char_p, c_void_p])
declare(library, "lhe_read_param_card", [c_void_p])
declare(library, "lhe_read", [c_size_t, POINTER(RawEvents)])


def copied(address: int, dtype: str, shape: tuple[int, ...]) -> Any:
    array = np.empty(shape, dtype)
    if array.size:
        ctypes.memmove(array.ctypes.data, address, array.nbytes)
    return array


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class LheEvents:
    """A piece of an event file. A slice, a mask or a list of indices selects some of its events.

    The events have room for equally many particles. What one doesn't fill is zero, the status too.
    """

    file: str
    frame_legs: tuple[int, ...]
    """The run card's me_frame; empty for the incoming legs."""
    number: NDArray[np.int64]
    """In the file, from 1."""
    process: NDArray[np.int32]
    weight: NDArray[np.float64]
    scale: NDArray[np.float64]
    alpha_qed: NDArray[np.float64]
    alpha_s: NDArray[np.float64]
    pdg: NDArray[np.int32]
    status: NDArray[np.int32]
    helicity: NDArray[np.int32]
    mothers: NDArray[np.int32]
    colours: NDArray[np.int32]
    momenta: NDArray[np.float64]
    """(events, particles, 4), with E, px, py, pz."""
    mass: NDArray[np.float64]
    weights: dict[str, NDArray[np.float64]]
    """The further weights, by their ids. NaN where an event lacks one."""

    def __len__(self) -> int:
        return len(self.number)

    def __getitem__(self, which: Any) -> Self:
        rows = np.atleast_1d(np.arange(len(self))[which])
        arrays = {name: getattr(self, name)[rows] for name in _ARRAYS}
        return dataclasses.replace(self, weights={k: v[rows] for k, v in self.weights.items()}, **arrays)

    def __repr__(self) -> str:
        return f"<feynjit.LheEvents: {len(self)} of {self.file}>"


def _from_c(raw: RawEvents) -> LheEvents:
    table = copied(raw.weights, "float64", (raw.count, raw.weight_count))
    return LheEvents(
        file=os.fsdecode(raw.file),
        frame_legs=tuple(bit + 1 for bit in range(64) if raw.frame_legs >> bit & 1),
        weights={os.fsdecode(raw.weight_ids[k]): table[:, k] for k in range(raw.weight_count)},
        **{
            name: copied(getattr(raw, name), dtype, raw.shape_of(name))
            for name, (dtype, _) in _ARRAYS.items()
        },
    )


def to_raw(events: LheEvents, frame_legs: tuple[int, ...]) -> RawEvents:
    """The result keeps its arrays alive."""
    raw = RawEvents(count=len(events), particles=np.shape(events.pdg)[-1], file=to_c(events.file))
    raw.frame_legs = sum(1 << (leg - 1) for leg in set(frame_legs))
    raw.arrays = {
        name: np.ascontiguousarray(getattr(events, name), dtype) for name, (dtype, _) in _ARRAYS.items()
    }
    for name, array in raw.arrays.items():
        if array.shape != raw.shape_of(name):
            raise InputError(
                f"the events' {name} must have the shape {raw.shape_of(name)}, not {array.shape}"
            )
        setattr(raw, name, array.ctypes.data)
    return raw


class OpenFile:
    def __init__(self, path: Location) -> None:
        self.name, self.handle = os.fspath(path), c_void_p()
        self._close = weakref.finalize(self, library.fj_lhe_close, self.handle)
        library.fj_lhe_open(to_c(path), ctypes.byref(self.handle))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._close()

    def text(self, key: str) -> str:
        text = c_char_p()
        library.fj_lhe_query_text(self.handle, to_c(key), ctypes.byref(text))
        return os.fsdecode(text.value or b"")

    def recipe(
        self, model: Location | None, model_path: Location | Iterable[Location], options: Mapping[str, Option]
    ) -> Recipe:
        """Of the banner's process."""
        bwcutoff = self.text("bwcutoff")
        given = {"bwcutoff": bwcutoff, **options} if bwcutoff else options
        recipe = Recipe.of_card(self.text("process-card") + "\n", model, model_path, given)
        recipe.name = self.name
        recipe.model_path.append(os.path.dirname(os.path.abspath(self.name)))
        return recipe


def is_event_file(card: Location) -> bool:
    name = os.fspath(card)
    return "\n" not in name and name.lower().endswith((".lhe", ".lhe.gz"))


def read_lhe(path: Location, size: int = 50_000) -> Iterator[LheEvents]:
    """The events of a Les Houches file, which may be gzip, in pieces of at most `size`."""
    if not 1 <= operator.index(size) < 2**63:
        raise InputError(f"size must be a number of events from 1 up, not {size}")
    return _pieces(OpenFile(path), size)


def _pieces(opened: OpenFile, size: int) -> Iterator[LheEvents]:
    with opened as file:
        raw = RawEvents()
        while library.fj_lhe_read(file.handle, size, raw) == 0 and raw.count > 0:
            yield _from_c(raw)
