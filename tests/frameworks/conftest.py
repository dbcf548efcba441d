import feynjit
import pytest


@pytest.fixture(scope="session")
def muons():
    return feynjit.load("e+ e- > mu+ mu-")


@pytest.fixture(scope="session")
def momenta(muons):
    return muons.random_events(6, energy=90)[0]


@pytest.fixture(scope="session")
def top_decay():
    """Makes the momenta of t > b w+ at rest from the top's mass and an angle, with the functions of `xp`."""
    process = feynjit.load("t > b w+")
    bottom, w = process.info()["masses"][1:]

    def momenta(xp, mass, angle):
        energy, zero = (mass**2 + bottom**2 - w**2) / (2 * mass), 0 * mass
        x, z = (xp.sqrt(energy**2 - bottom**2) * turn(angle) for turn in (xp.sin, xp.cos))
        legs = (mass, zero, zero, zero), (energy, x, zero, z), (mass - energy, -x, zero, -z)
        return xp.stack([xp.stack(leg) for leg in legs])

    return process, momenta
