"""The events of a file as batches of a process, and their results in the file's order."""

import ctypes
import operator
from collections.abc import Callable, Iterable, Mapping
from ctypes import POINTER, c_int32, c_size_t, c_void_p
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._lhe import LheEvents, RawEvents, copied, to_raw
from ._library import EventError, InputError, _members, declare, library

if TYPE_CHECKING:
    from ._process import Process

Frame = str | Iterable[int] | None

_FRAMES = {None: 0, "file": 1, "partonic": 2}
# Of an event that fits in several ways, these are the sums. The others go by legs, or are picks.
_ADDITIVE = {"values", "orders", "at_helicity", "polynomial", "polynomial_at_helicity", "d_parameters"}


class _RawBatch(ctypes.Structure):
    _fields_ = [
        *_members(c_size_t, "subprocess count legs"),
        *_members(c_void_p, "events particles momenta alpha_s helicity"),
    ]


declare(library, "lhe_match", [POINTER(RawEvents), c_int32, c_void_p, c_void_p])


@dataclass(frozen=True, eq=False)
class LheBatch:
    """The events of one subprocess, with their legs in its order."""

    subprocess: int
    events: NDArray[np.int64]
    """Indices into the piece. An event that fits in several ways has a row for each."""
    particles: NDArray[np.int32]
    """For each leg, which of its event's particles it is."""
    momenta: NDArray[np.float64]
    alpha_s: NDArray[np.float64]
    helicity: NDArray[np.int32]
    """The number of the event's own combination; 0 if it is unknown, or the subprocess lacks it."""


def match(handle: c_void_p, events: LheEvents, frame: Frame) -> list[LheBatch]:
    if not isinstance(events, LheEvents):
        raise TypeError(f"the events must be one piece that read_lhe gives, not {type(events).__name__}")
    legs = events.frame_legs
    if not isinstance(frame, str | None):
        legs = tuple(operator.index(leg) for leg in frame)
        frame = "partonic"
        if not legs or not all(1 <= leg <= events.pdg.shape[-1] for leg in legs):
            raise InputError(f"the frame {legs} must name legs of the events, counted from 1, as in (3, 4)")
    if frame not in _FRAMES:
        raise InputError(f"the frame {frame!r} is not 'file', 'partonic', or legs such as (3, 4)")
    found, count = POINTER(_RawBatch)(), c_size_t()
    library.fj_lhe_match(
        handle, to_raw(events, legs), _FRAMES[frame], ctypes.byref(found), ctypes.byref(count)
    )
    return [
        LheBatch(
            raw.subprocess,
            copied(raw.events, "int64", (raw.count,)),
            copied(raw.particles, "int32", (raw.count, raw.legs)),
            copied(raw.momenta, "float64", (raw.count, raw.legs, 4)),
            copied(raw.alpha_s, "float64", (raw.count,)),
            copied(raw.helicity, "int32", (raw.count,)),
        )
        for raw in found[: count.value]
    ]


def _share_of(batch: LheBatch, count: int, name: str, given: Any) -> Any:
    """Of an input that is one number, or has one for each of the piece's `count` events."""
    if given is None or np.shape(given) == ():
        return given
    if np.shape(given) != (count,):
        raise InputError(f"{name} must be one number or have the shape ({count},), not {np.shape(given)}")
    return np.asarray(given)[batch.events]


def _in_the_file(
    events: LheEvents, batch: LheBatch, work: Callable[[LheBatch], dict[str, Any]]
) -> dict[str, Any]:
    """An error counts the rows of a batch, which mean nothing to the caller."""
    try:
        return work(batch)
    except EventError as error:
        number = events.number[batch.events[error.event]]
        raise InputError(f"{error.before}{events.file}: event {number}: {error.cause}") from None


def _gather(
    events: LheEvents, batches: list[LheBatch], work: Callable[[LheBatch], dict[str, Any]]
) -> dict[str, Any]:
    """What `work` makes of each batch, by event. Zeros fill the rows that are shorter than others."""
    parts = [_in_the_file(events, batch, work) for batch in batches]
    ways = np.bincount(np.concatenate([batch.events for batch in batches]), minlength=len(events))
    is_ambiguous = bool(np.any(ways > 1))
    if is_ambiguous and (refused := parts[0].keys() - _ADDITIVE - {"status"}):
        raise InputError(
            f"{events.file}: event {events.number[ways.argmax()]} fits the process in {ways.max()} ways, "
            f"so it has no single {min(refused)!r}; Process.match gives each way"
        )
    results = {"subprocess": np.empty(len(events), np.int32)}
    for name, first in parts[0].items():
        shape = map(max, zip(*(part[name].shape[1:] for part in parts), strict=True))
        results[name] = np.zeros((len(events), *shape), first.dtype)
    for batch, part in zip(reversed(batches), reversed(parts), strict=True):
        results["subprocess"][batch.events] = batch.subprocess
        for name, array in part.items():
            target = results[name][(slice(None), *map(slice, array.shape[1:]))]
            if not is_ambiguous:
                target[batch.events] = array
            else:
                (np.maximum if name == "status" else np.add).at(target, batch.events, array)
    return results


def evaluate(
    process: "Process",
    events: LheEvents,
    frame: Frame,
    inputs: dict[str, Any],
    outputs: Iterable[str],
    parameters: Mapping[str, Any],
    **more: Any,
) -> dict[str, Any]:
    names = [outputs] if isinstance(outputs, str) else list(outputs)
    if not isinstance(more["wrt"], str | None):
        more["wrt"] = list(more["wrt"])
    is_drawn = any(name.startswith("sampled") for name in names)
    needs_helicity = "at_helicity" in names or (
        not is_drawn and any(n.endswith("_at_helicity") for n in names)
    )
    reads_own = needs_helicity and inputs["helicity"] is None

    def work(batch: LheBatch) -> dict[str, Any]:
        given = {name: _share_of(batch, len(events), name, array) for name, array in inputs.items()}
        if given["alpha_s"] is None:
            given["alpha_s"] = batch.alpha_s
        given["parameters"] = {
            name: _share_of(batch, len(events), name, array) for name, array in parameters.items()
        }
        if reads_own:
            given["helicity"] = batch.helicity
            if "status" not in names and not batch.helicity.all():
                name = process.subprocesses[batch.subprocess].name
                cause = f"its helicities are unknown, or none that {name} can have"
                raise EventError("", int(batch.helicity.argmin()), cause)
        return process.evaluate(batch.momenta, outputs=names, subprocess=batch.subprocess, **given, **more)

    batches = process.match(events, "partonic" if frame is None and reads_own else frame)
    if not batches:
        none, legs = np.empty(0, np.int32), process.subprocesses[0].legs
        batches = [LheBatch(0, np.empty(0, np.int64), none, np.empty((0, legs, 4)), np.empty(0), none)]
    return _gather(events, batches, work)
