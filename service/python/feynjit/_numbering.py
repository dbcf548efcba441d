"""How the helicity combinations, colour flows and diagrams of a subprocess are numbered."""

from ctypes import POINTER, c_int32, c_void_p
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._library import FlatNumbering, InputError, library, query_integers


@dataclass(frozen=True)
class Channel:
    """A diagram by which a generator samples phase space. Diagrams, legs and flows count from 1."""

    diagram: int
    propagators: tuple[tuple[tuple[int, ...], int], ...]
    """For each: the legs on the side without the first, and its PDG code without the sign."""
    flows: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Numbering:
    """Helicity combination or flow number k is row k - 1."""

    helicities: NDArray[np.int32]
    """(combinations, legs), with -1 and 1 for a fermion."""
    flows: NDArray[np.int32]
    """(flows, legs, 2): Les Houches tags of colour and anticolour."""
    channels: tuple[Channel, ...]


def to_lists(numbering: Numbering) -> dict[str, Any]:
    """For a pickle, which is not to depend on the version of NumPy."""
    return {
        "helicities": numbering.helicities.tolist(),
        "flows": numbering.flows.tolist(),
        "channels": [(each.diagram, each.propagators, each.flows) for each in numbering.channels],
    }


def from_lists(lists: dict[str, Any]) -> Numbering:
    channels = tuple(Channel(*each) for each in lists["channels"])
    return Numbering(np.array(lists["helicities"], np.int32), np.array(lists["flows"], np.int32), channels)


def get_numbering(handle: c_void_p, subprocess: int) -> Numbering:
    (legs,) = query_integers(handle, subprocess, "legs")
    flat = FlatNumbering()
    library.fj_get_numbering(handle, subprocess, flat)
    records = iter(flat.channels[: flat.channels_length])

    def leg_numbers(bits: int) -> tuple[int, ...]:
        return tuple(leg + 1 for leg in range(legs) if bits >> leg & 1)

    channels = []
    for diagram in records:
        propagators = tuple((leg_numbers(next(records)), next(records)) for _ in range(next(records)))
        channels.append(Channel(diagram, propagators, tuple(next(records) for _ in range(next(records)))))
    return Numbering(
        np.array(flat.helicities[: flat.helicity_count * legs], np.int32).reshape(-1, legs),
        np.array(flat.flows[: flat.flow_count * legs * 2], np.int32).reshape(-1, legs, 2),
        tuple(channels),
    )


def set_numbering(handle: c_void_p, subprocess: int, numbering: Numbering) -> None:
    (legs,) = query_integers(handle, subprocess, "legs")
    records = []
    for channel in numbering.channels:
        records += [channel.diagram, len(channel.propagators)]
        for side, code in channel.propagators:
            records += [sum(1 << (leg - 1) for leg in set(side)), code]
        records += [len(channel.flows), *channel.flows]
    arrays: dict[str, Any] = {
        "helicities": numbering.helicities,
        "flows": numbering.flows,
        "channels": records,
    }
    arrays = {name: np.ascontiguousarray(array, np.int32) for name, array in arrays.items()}
    if arrays["helicities"].shape[1:] != (legs,) or arrays["flows"].shape[1:] != (legs, 2):
        raise InputError(
            f"a numbering needs helicities of shape (n, {legs}) and flows of shape (n, {legs}, 2)"
        )
    flat = FlatNumbering(
        helicity_count=len(arrays["helicities"]),
        flow_count=len(arrays["flows"]),
        channels_length=len(records),
        **{name: array.ctypes.data_as(POINTER(c_int32)) for name, array in arrays.items()},
    )
    library.fj_set_numbering(handle, subprocess, flat)
