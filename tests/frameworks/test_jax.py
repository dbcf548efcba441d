import feynjit
import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax.test_util import check_grads

jax.config.update("jax_enable_x64", True)


@pytest.fixture(scope="module")
def squared(muons):
    return feynjit.jax.function(muons, ["MZ", "WZ"])


def test_values_are_arrays_of_jax(squared, muons, momenta):
    for function in (squared, jax.jit(squared), jax.vmap(squared)):
        values = function(momenta)
        assert isinstance(values, jax.Array)
        assert np.asarray(values) == pytest.approx(muons(momenta), rel=1e-12)


def test_both_modes_under_jit(squared, momenta):
    function = jax.jit(lambda mass, widths: squared(momenta, MZ=mass, WZ=widths))
    check_grads(function, (91.0, jnp.arange(1.0, 7)), order=1, modes=["fwd", "rev"])


def test_gradients_under_vmap(squared, muons, momenta):
    slope = jax.grad(lambda event, mass: squared(event, MZ=mass), argnums=(0, 1))
    over_both = jax.jit(jax.vmap(jax.vmap(slope, in_axes=(0, None)), in_axes=(None, 0)))
    by_momenta, by_mass = over_both(momenta, jnp.array([89.0, 92.0]))
    wanted = muons.copy().evaluate(
        momenta, outputs=["d_four_momenta", "d_parameters"], wrt="MZ", parameters={"MZ": 92}
    )
    assert np.asarray(by_mass[1]) == pytest.approx(wanted["d_parameters"][:, 0], rel=1e-11)
    assert np.asarray(by_momenta[1]) == pytest.approx(wanted["d_four_momenta"], rel=1e-9)


def test_a_mass_that_moves_the_momenta(top_decay):
    process, momenta = top_decay
    squared = feynjit.jax.function(process, "MT")
    check_grads(lambda mass, angle: squared(momenta(jnp, mass, angle), MT=mass), (160.0, 0.7), order=1)


def test_alpha_s_is_a_parameter_too():
    process = feynjit.load("g g > t t~")
    squared, event = feynjit.jax.function(process, "aS"), process.random_events(1)[0][0]
    value, slope = jax.value_and_grad(lambda alpha_s: squared(event, aS=alpha_s))(0.1)
    assert slope == pytest.approx(2 * value / 0.1, rel=1e-12)


def test_mistakes(squared, momenta):
    with pytest.raises(feynjit.InputError, match="first derivatives only"):
        jax.hessian(lambda mass: squared(momenta[0], MZ=mass))(91.0)
    with pytest.raises(TypeError, match="jax_enable_x64"):
        squared(momenta.astype(np.float32))
    with pytest.raises(feynjit.InputError, match="do not broadcast"):
        squared(momenta, MZ=jnp.ones(4))
