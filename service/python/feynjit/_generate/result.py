"""The cross section, by channel."""

import math
from collections.abc import Sequence
from typing import NamedTuple


class Part(NamedTuple):
    """A channel's cross section in pb."""

    name: str
    process: int
    value: float
    error: float
    magnitude: float
    """The integral of the weights' sizes, which differs where interference makes some negative."""
    points: int


def total(parts: Sequence[Part]) -> tuple[float, float]:
    return math.fsum(part.value for part in parts), math.hypot(*(part.error for part in parts))


def with_error(value: float, error: float) -> str:
    """To the second digit of the error."""
    if not value or not 0 < error < math.inf:
        return f"{value:.6g} +- {error:.2g} pb"
    size = math.floor(math.log10(max(abs(value), error)))
    power = 0 if -3 <= size < 6 else size
    digits = min(max(power + 1 - math.floor(math.log10(error)), 0), 12)
    text = f"{value / 10.0**power:.{digits}f} +- {error / 10.0**power:.{digits}f}"
    return f"({text})e{power} pb" if power else f"{text} pb"
