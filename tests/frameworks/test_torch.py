import feynjit
import pytest
import torch


def variable(value):
    return torch.tensor(value, dtype=torch.float64, requires_grad=True)


@pytest.fixture(scope="module")
def squared(muons):
    return feynjit.torch.function(muons, ["MZ", "WZ"])


def test_values_are_tensors_with_the_shape_of_the_batch(squared, muons, momenta):
    values = squared(torch.from_numpy(momenta))
    assert isinstance(values, torch.Tensor) and not values.requires_grad
    assert values.numpy() == pytest.approx(muons(momenta), rel=1e-12)
    grid = squared(torch.from_numpy(momenta), MZ=torch.tensor([[90.0], [92.0]]))
    assert grid.shape == (2, 6)
    assert grid[1].numpy() == pytest.approx(muons(momenta, parameters={"MZ": 92}), rel=1e-12)
    assert squared(torch.from_numpy(momenta[0])).shape == ()
    assert squared(torch.from_numpy(momenta[:0])).shape == (0,)


def test_gradients_in_shared_and_in_own_parameters(squared, momenta):
    def function(mass, widths):
        return squared(torch.from_numpy(momenta), MZ=mass, WZ=widths)

    assert torch.autograd.gradcheck(function, (variable(91.0), variable([1.0, 2, 3, 4, 5, 6])))


def test_a_mass_that_moves_the_momenta(top_decay):
    process, momenta = top_decay
    squared = feynjit.torch.function(process, "MT")

    def function(mass, angle):
        return squared(momenta(torch, mass, angle), MT=mass)

    assert torch.autograd.gradcheck(function, (variable(160.0), variable(0.7)), rtol=1e-6)


def test_a_parameter_keeps_its_type(squared, momenta):
    mass = torch.tensor(91.0, requires_grad=True)
    squared(torch.from_numpy(momenta), MZ=mass).sum().backward()
    assert mass.grad.dtype == torch.float32 and mass.grad < 0


def test_a_second_derivative_is_an_error(squared, momenta):
    mass = variable(91.0)
    (slope,) = torch.autograd.grad(squared(momenta, MZ=mass).sum(), mass, create_graph=True)
    with pytest.raises(feynjit.InputError, match="first derivatives only"):
        slope.backward()


def test_mistakes(squared, momenta):
    with pytest.raises(TypeError, match="must be float64"):
        squared(torch.from_numpy(momenta).float())
    with pytest.raises(feynjit.InputError, match="must have the shape"):
        squared(momenta[:, :3])
    with pytest.raises(feynjit.InputError, match="do not broadcast"):
        squared(momenta, MZ=torch.ones(4))
    with pytest.raises(feynjit.InputError, match="'MH' is not one of .* MZ, WZ"):
        squared(momenta, MH=125)


def test_tensors_stay_on_their_gpu(squared, momenta):
    if not torch.cuda.is_available():
        pytest.skip("PyTorch has no GPU")
    on_card = feynjit.torch.function(feynjit.load("e+ e- > mu+ mu-", backend="cuda"), ["MZ"])
    masses = variable(91.0), variable(91.0)
    values = on_card(torch.from_numpy(momenta).cuda(), MZ=masses[0])
    (values.sum().cpu() + squared(momenta, MZ=masses[1]).sum()).backward()
    assert values.is_cuda and masses[0].grad.item() == pytest.approx(masses[1].grad.item(), rel=1e-12)
