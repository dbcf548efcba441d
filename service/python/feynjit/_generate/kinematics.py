"""Functions of momenta, which have the shape (..., 4, points)."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def square(p: Array) -> Array:
    return np.asarray(p[..., 0, :] ** 2 - p[..., 1, :] ** 2 - p[..., 2, :] ** 2 - p[..., 3, :] ** 2)


def mass(p: Array) -> Array:
    return np.asarray(np.sqrt(np.maximum(square(p), 0)))


def transverse(p: Array) -> Array:
    return np.asarray(np.sqrt(p[..., 1, :] ** 2 + p[..., 2, :] ** 2))


def rapidity(p: Array) -> Array:
    return np.asarray(np.arctanh(p[..., 3, :] / p[..., 0, :]))


def boost(p: Array, masses: Array, by: Array) -> Array:
    """Adds a rapidity to each leg. The smaller light-cone component would cancel, so the mass gives it."""
    sign = np.copysign(1.0, p[:, 3])
    larger = (p[:, 0] + np.abs(p[:, 3])) * np.exp(sign * by)
    smaller = (p[:, 1] ** 2 + p[:, 2] ** 2 + masses[:, None] ** 2) / larger
    return np.stack([(larger + smaller) / 2, p[:, 1], p[:, 2], sign * (larger - smaller) / 2], axis=1)


def pick(weights: Array, random: Array) -> Array:
    """For each column, a row by its weight."""
    sums = np.cumsum(weights, axis=0)
    return np.asarray(np.minimum((sums <= random * sums[-1]).sum(axis=0), len(weights) - 1))
