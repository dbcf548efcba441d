"""Reads madspace's events, some of which weigh more than the others, as a sample of equal weights."""

import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from .._library import InputError
from .integrand import NO_TERM
from .kinematics import Array

_CHUNK = 10_000


def events_needed(count: int) -> int:
    """With some to spare, no event of the usual weight is repeated. A small run still has a fair error."""
    return max(round(count * 1.02), 2000)


class EqualWeights:
    """Lays the weights end to end, and takes the events at equal steps from a random start.

    Each is taken in proportion to its weight, so none is truncated: a heavier one may come twice.
    """

    def __init__(self, file: Path) -> None:
        self._file = file
        stored = np.load(file, mmap_mode="r")
        self._type, self._count = stored.dtype, len(stored)
        self._offset = os.path.getsize(file) - stored.nbytes
        self._total = sum(self._sizes(chunk).sum() for chunk in self._chunks())
        if not self._total > 0:
            raise InputError("the cross section is zero: the matrix element vanishes wherever the cuts allow")
        self.repeated = 0

    def _chunks(self) -> Iterator[Array]:
        # A mapped file would count as memory in use.
        for begin in range(0, self._count, _CHUNK):
            yield np.fromfile(
                self._file, self._type, _CHUNK, offset=self._offset + begin * self._type.itemsize
            )

    @staticmethod
    def _sizes(chunk: Array) -> Array:
        return np.where(chunk["diagram_index"] == NO_TERM, 0, np.abs(chunk["weight"]))

    def take(self, count: int, random: np.random.Generator) -> Iterator[tuple[Array, Array, Array]]:
        """Chunks of signs, terms and momenta."""
        position, taken = random.uniform(1e-6, 1 - 1e-6), 0
        columns = [name for name in self._type.names if name.startswith("part") and name[4].isdigit()]
        for chunk in self._chunks():
            positions = position + np.cumsum(self._sizes(chunk)) * (count / self._total)
            copies = np.diff(positions.astype(int), prepend=taken)
            position, taken = positions[-1], int(positions[-1])
            self.repeated += int(np.maximum(copies - 1, 0).sum())
            if len(chosen := np.repeat(chunk, copies)):
                momenta = np.array([chosen[name] for name in columns]).reshape(-1, 4, len(chosen))
                yield np.sign(chosen["weight"]), chosen["diagram_index"], momenta
