"""Widths and branching ratios."""

import math
import os
from collections.abc import Iterable
from ctypes import POINTER, c_char_p, c_double, c_int32, c_int64, c_size_t, c_void_p, sizeof
from ctypes import Structure as CStructure
from dataclasses import dataclass, field

from ._library import declare, library, query_integers, to_c

_AUTO = -math.inf


@dataclass(frozen=True)
class Decay:
    products: tuple[int, ...]
    """PDG codes, the heaviest first."""
    width: float
    error: float
    """Of the integration, in GeV as the width is."""
    branching_ratio: float


@dataclass(frozen=True)
class DecayTable:
    pdg: int
    name: str
    width: float
    error: float
    left_out: float
    """A rough estimate, in GeV, of the decays that were not computed. `note` says which they are."""
    note: str
    channels: tuple[Decay, ...]
    """The largest first."""
    slha: str = field(repr=False)
    """The DECAY line and the branching ratios, as a param card has them."""


class _Decays(CStructure):
    _fields_ = [
        ("size", c_size_t),
        ("pdg", c_int64),
        ("name", c_char_p),
        ("width", c_double),
        ("error", c_double),
        ("left_out", c_double),
        ("note", c_char_p),
        ("slha", c_char_p),
        ("count", c_size_t),
        ("products", POINTER(c_int32)),
        ("widths", POINTER(c_double)),
        ("errors", POINTER(c_double)),
    ]


declare(library, "get_decays", [c_char_p, POINTER(_Decays)])


def input_value(name: str, value: float | str) -> float:
    """As fj_set_parameters takes it."""
    if not isinstance(value, str):
        return value
    if value.lower() != "auto":
        raise TypeError(f"{name} must be a number, or 'auto' if it is a width, not the str {value!r}")
    return _AUTO


def _table(handle: c_void_p, particle: int | str) -> DecayTable:
    flat = _Decays(size=sizeof(_Decays))
    library.fj_get_decays(handle, to_c(str(particle)), flat)
    codes = flat.products[: 3 * flat.count]
    channels = tuple(
        Decay(tuple(filter(None, codes[3 * k : 3 * k + 3])), width, flat.errors[k], width / flat.width)
        for k, width in enumerate(flat.widths[: flat.count])
    )
    name, note, slha = map(os.fsdecode, (flat.name, flat.note, flat.slha))
    return DecayTable(flat.pdg, name, flat.width, flat.error, flat.left_out, note, channels, slha)


def tables(handle: c_void_p, particles: int | str | Iterable[int | str] | None) -> dict[int, DecayTable]:
    if particles is None:
        particles = query_integers(handle, 0, "unstable")
    if isinstance(particles, str) or not isinstance(particles, Iterable):
        particles = [particles]
    return {table.pdg: table for table in (_table(handle, particle) for particle in particles)}
