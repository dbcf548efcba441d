"""A process as a differentiable function of PyTorch's tensors.

>>> squared = feynjit.torch.function(feynjit.load("e+ e- > mu+ mu-"), ["MZ", "WZ"])
>>> squared(momenta, MZ=mass).log().sum().backward()
"""

from collections.abc import Callable, Iterable
from typing import Any

from ._gradients import Differentiable
from ._library import InputError
from ._process import Choice, Process

try:
    import torch
except ImportError as error:
    raise ImportError("feynjit.torch needs PyTorch; install it with `pip install torch`") from error

__all__ = ["function"]


def _evaluate(target: Differentiable, tensors: Iterable[Any], with_gradient: bool) -> list[Any]:
    """The engine takes a GPU's tensors as they are, and the host's as NumPy's arrays."""
    momenta, *columns = (each.detach() if each.is_cuda else each.detach().numpy() for each in tensors)
    return [torch.as_tensor(each) for each in target.evaluate(momenta, columns, with_gradient)]


class _FirstOrderOnly(torch.autograd.Function):  # type: ignore[misc]
    """Ties a derivative to what it depends on, so that a second one is an error and not a zero."""

    @staticmethod
    def forward(context: Any, slope: Any, *arguments: Any) -> Any:
        return slope.clone()

    @staticmethod
    def backward(context: Any, weight: Any) -> Any:
        raise InputError("feynjit gives first derivatives only")


class _SquaredAmplitude(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(context: Any, target: Differentiable, *arguments: Any) -> Any:
        values, *slopes = _evaluate(target, arguments, True)
        context.save_for_backward(*arguments, *slopes)
        return values

    @staticmethod
    def backward(context: Any, weight: Any) -> tuple[Any, ...]:
        saved = context.saved_tensors
        arguments, slopes = saved[: len(saved) // 2], saved[len(saved) // 2 :]
        if torch.is_grad_enabled():
            slopes = [_FirstOrderOnly.apply(slope, *arguments) for slope in slopes]
        return None, weight[..., None, None] * slopes[0], *(weight * slope for slope in slopes[1:])


def function(
    process: Process, parameters: str | Iterable[str] = (), *, subprocess: Choice = None
) -> Callable[..., Any]:
    """|M|^2 as `f(momenta, **parameters)`, which autograd can differentiate once.

    `parameters` names inputs of the model, as the option `wrt` does; the others keep the values that they
    have now. The momenta are float64, of the shape (..., legs, 4). Each parameter is a number or a tensor
    that broadcasts against those events. The result is a tensor on the momenta's device.
    """
    target = Differentiable(process, parameters, subprocess)

    def squared_amplitude(momenta: Any, /, **given: Any) -> Any:
        momenta = torch.as_tensor(momenta)
        if momenta.dtype != torch.float64:
            raise TypeError(f"momenta must be float64, since {momenta.dtype} leaves them off shell")
        columns = [
            torch.as_tensor(each, dtype=torch.float64, device=momenta.device)
            for each in target.in_order(given)
        ]
        shapes = [target.batch_shape(momenta.shape), *(tuple(each.shape) for each in columns)]
        try:
            batch = torch.broadcast_shapes(*shapes)
        except RuntimeError:
            raise InputError(
                f"the events and the parameters have shapes that do not broadcast: {shapes}"
            ) from None
        arguments = [momenta.expand(*batch, -1, -1), *(each.expand(batch) for each in columns)]
        if torch.is_grad_enabled() and any(each.requires_grad for each in arguments):
            return _SquaredAmplitude.apply(target, *arguments)
        return _evaluate(target, arguments, False)[0]

    return squared_amplitude
