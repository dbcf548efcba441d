"""What feynjit.torch and feynjit.jax have in common: values and gradients for batches of any shape."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

from ._library import InputError
from ._process import Choice, Process


class Differentiable:
    """A copy of a process, as a function of the momenta and of some inputs of the model."""

    def __init__(self, process: Process, parameters: str | Iterable[str], subprocess: Choice) -> None:
        if not isinstance(process, Process):
            raise TypeError(f"it takes what feynjit.load gives, not {type(process).__name__}")
        self.subprocess = process.subprocess(subprocess)
        self._process = process.copy()
        self._process.set_options(wrt=parameters if isinstance(parameters, str) else ",".join(parameters))
        self.names = self._process.wrt
        self._defaults = [self._process.parameter(name).real for name in self.names]

    def in_order(self, given: dict[str, Any]) -> list[Any]:
        """A value for each of `names`. Those not given are the process's."""
        for name in given.keys() - set(self.names):
            known = ", ".join(self.names) or "none"
            raise InputError(
                f"{name!r} is not one of the parameters that this function was made with: {known}"
            )
        return [given.get(name, default) for name, default in zip(self.names, self._defaults, strict=True)]

    def batch_shape(self, shape: Sequence[int]) -> tuple[int, ...]:
        if tuple(shape[-2:]) != (self.subprocess.legs, 4):
            raise InputError(
                f"momenta must have the shape (..., {self.subprocess.legs}, 4), not {tuple(shape)}"
            )
        return tuple(shape[:-2])

    def evaluate(self, momenta: Any, columns: Sequence[Any], with_gradient: bool) -> list[Any]:
        """The values, and if asked their derivatives by the momenta and by each column.

        Each column has the shape of the batch. A gradient is always that of the events' own parameters, so
        one kernel serves every step of a fit.
        """
        batch = self.batch_shape(momenta.shape)
        count = math.prod(batch)
        outputs = ["d_four_momenta", *(["d_parameters"] if self.names else [])] if with_gradient else []
        results = self._process.evaluate(
            momenta.reshape(count, self.subprocess.legs, 4),
            parameters={
                name: column.reshape(count) for name, column in zip(self.names, columns, strict=True)
            },
            outputs=outputs,
            subprocess=self.subprocess,
        )
        found = [results["values"].reshape(batch)]
        if with_gradient:
            found.append(results["d_four_momenta"].reshape(momenta.shape))
            found += [results["d_parameters"][:, k].reshape(batch) for k in range(len(self.names))]
        return found
