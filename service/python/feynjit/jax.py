"""A process as a differentiable function of JAX's arrays, which works under `jit` and `vmap`.

>>> jax.config.update("jax_enable_x64", True)
>>> squared = feynjit.jax.function(feynjit.load("e+ e- > mu+ mu-"), ["MZ", "WZ"])
>>> jax.grad(lambda mass: jax.numpy.log(squared(momenta, MZ=mass)).sum())(91.0)
"""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from ._gradients import Differentiable
from ._library import InputError
from ._process import Choice, Process

try:
    import jax
    import jax.numpy as jnp
except ImportError as error:
    raise ImportError("feynjit.jax needs JAX; install it with `pip install jax`") from error

__all__ = ["function"]


def _on_the_host(target: Differentiable, arguments: tuple[Any, ...], with_gradient: bool) -> Any:
    """`vmap` only adds axes to the batch, so all its events go in one call."""

    def evaluate(momenta: Any, *columns: Any) -> list[Any]:
        return target.evaluate(np.asarray(momenta), [np.asarray(each) for each in columns], with_gradient)

    shapes = [arguments[0].shape[:-2], *(each.shape for each in arguments if with_gradient)]
    results = [jax.ShapeDtypeStruct(shape, np.float64) for shape in shapes]
    return jax.pure_callback(evaluate, results, *arguments, vmap_method="broadcast_all")


def _refuse_second_order(*_: Any) -> Any:
    raise InputError("feynjit gives first derivatives only")


def _primitive(target: Differentiable) -> Any:
    with_slopes = jax.custom_jvp(lambda *arguments: _on_the_host(target, arguments, True))
    with_slopes.defjvp(_refuse_second_order)

    # Linear in the changes, so JAX transposes it for the reverse mode.
    def with_change(arguments: tuple[Any, ...], changes: tuple[Any, ...]) -> tuple[Any, Any]:
        values, by_momenta, *slopes = with_slopes(*arguments)
        change = (by_momenta * changes[0]).sum(axis=(-2, -1))
        return values, sum((slope * each for slope, each in zip(slopes, changes[1:], strict=True)), change)

    primitive = jax.custom_jvp(lambda *arguments: _on_the_host(target, arguments, False)[0])
    primitive.defjvp(with_change)
    return primitive


def function(
    process: Process, parameters: str | Iterable[str] = (), *, subprocess: Choice = None
) -> Callable[..., Any]:
    """|M|^2 as `f(momenta, **parameters)`, which JAX can differentiate once, in either mode.

    `parameters` names inputs of the model, as the option `wrt` does; the others keep the values that they
    have now. The momenta are float64, of the shape (..., legs, 4). Each parameter is a number or an array
    that broadcasts against those events. The result is a JAX array.
    """
    target = Differentiable(process, parameters, subprocess)
    primitive = _primitive(target)

    def squared_amplitude(momenta: Any, /, **given: Any) -> Any:
        momenta = jnp.asarray(momenta)
        if momenta.dtype != np.float64:
            raise TypeError(
                f"momenta must be float64, since {momenta.dtype} leaves them off shell; JAX has that type "
                'after jax.config.update("jax_enable_x64", True)'
            )
        columns = [jnp.asarray(each, dtype=np.float64) for each in target.in_order(given)]
        shapes = [target.batch_shape(momenta.shape), *(each.shape for each in columns)]
        try:
            batch = np.broadcast_shapes(*shapes)
        except ValueError:
            raise InputError(
                f"the events and the parameters have shapes that do not broadcast: {shapes}"
            ) from None
        return primitive(
            jnp.broadcast_to(momenta, batch + momenta.shape[-2:]),
            *(jnp.broadcast_to(each, batch) for each in columns),
        )

    return squared_amplitude
