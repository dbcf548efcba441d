import pickle

import feynjit
import pytest
from numpy.testing import assert_allclose

PROCESS = "e+ e- > w+ b t~"


def load(**options):
    return feynjit.load(PROCESS, **{"backend": "interpreter", **options})


def test_decay_tables():
    process = load()
    with pytest.warns(feynjit.InputWarning, match="h > g g"):
        tables = process.widths()
    assert list(tables) == [6, 23, 24, 25]
    # From MadGraph5_aMC 3.1.1.
    assert tables[6].channels == (feynjit.Decay((24, 5), pytest.approx(1.49147214391139), 0, 1),)
    higgs = tables[25]
    assert higgs.width == pytest.approx(6.500357e-3, rel=2e-3)
    assert 0 < higgs.error < higgs.left_out < 0.1 * higgs.width
    assert (24, 11, -12) in [channel.products for channel in higgs.channels]
    assert higgs.slha.split()[:2] == ["DECAY", "25"]
    assert process.widths("t") == process.widths([6]) == {6: tables[6]}
    assert process.parameter("WT") == 1.4915
    with pytest.raises(feynjit.InputError, match="no particle 'top'"):
        process.widths("top")
    with pytest.raises(TypeError, match="or 'auto'"):
        process.set_parameters(WT="1.5")


def test_auto_follows_a_scan_and_survives_copies():
    process, fixed = load(parameters={"WT": "auto"}), load()
    momenta, _ = process.random_events(3, energy=370)
    # The tau's mass enters only through this width.
    process.set_parameters(WZ="Auto")
    scanned = process.scan(momenta, {"MTA": [1.0, 40.0]})
    for tau_mass, values in zip([1.0, 40.0], scanned, strict=True):
        fixed.set_parameters(MTA=tau_mass)
        tables = fixed.widths(["t", "z"])
        fixed.set_parameters(WT=tables[6].width, WZ=tables[23].width)
        assert_allclose(values, fixed(momenta), rtol=1e-13)
    assert (scanned[0] != scanned[1]).all()
    for twin in (process.copy(), pickle.loads(pickle.dumps(process))):
        twin.set_parameters(MT=180)
        assert twin.parameter("WT") == twin.widths("t")[6].width > 1.7


@pytest.mark.filterwarnings("ignore::feynjit.InputWarning")
def test_the_option_changes_widths_that_were_computed():
    process = feynjit.load("b b~ > z z", backend="interpreter", parameters={"WH": "auto", "WT": "auto"})
    assert process.parameter("WH") == pytest.approx(6.5e-3, rel=2e-3)
    assert process.parameter("WT") == pytest.approx(1.49147214391139)
    process.set_options(width_bodies=2)
    assert process.parameter("WH") == pytest.approx(5.64952693911588e-3)


def test_a_server_and_its_clients_follow_auto(server):
    remote = load(backend="remote", server=server.url, parameters={"WT": "auto", "WH": "auto"})
    local = load(parameters={"WT": "auto"})
    for mass in (173, 180):
        for process in (remote, local):
            process.set_parameters(MT=mass)
        momenta, _ = local.random_events(3, energy=370)
        assert_allclose(remote(momenta), local(momenta), rtol=1e-11)

    loaded = server.ask("POST", "/v1/processes", {"process": PROCESS, "parameters": {"WT": "Auto"}})
    path = f"/v1/processes/{loaded['id']}/parameters"
    server.ask("PATCH", path, {"parameters": {"MT": 180}})
    assert server.ask("GET", path)["parameters"]["WT"] == pytest.approx(local.parameter("WT"), rel=1e-13)


def test_a_server_never_stands_in_for_a_width_that_has_no_value(server):
    light = {"WH": "auto", "MH": 60, "ymb": 0.01, "ymtau": 0.01}
    process = feynjit.load("b b~ > z z", backend="remote", server=server.url, parameters=light)
    with pytest.raises(feynjit.InputError, match="would be too small"):
        process(*process.random_events(1))


def test_a_server_refuses_to_vary_inputs_beside_an_auto_width(server):
    process = feynjit.load("e+ e- > mu+ mu-", backend="remote", server=server.url, parameters={"WZ": "auto"})
    momenta, _ = process.random_events(1)
    with pytest.raises(feynjit.InputError, match="WZ.* is Auto"):
        process.evaluate(momenta, outputs=["d_parameters"], wrt="Gf")
    with pytest.raises(feynjit.InputError, match="WZ.* is Auto"):
        process.evaluate(momenta, outputs=["values"], parameters={"Gf": 1.2e-5})

    # The same number, once it is fixed, must not get the same kernel. Nor does an idle width matter.
    for backend in [{"backend": "remote", "server": server.url}, {"backend": "interpreter"}]:
        fixed = feynjit.load(
            "e+ e- > mu+ mu-", parameters={"WZ": process.parameter("WZ"), "WT": "auto"}, **backend
        )
        varied = fixed(momenta, parameters={"Gf": 1.2e-5})
        fixed.set_parameters(Gf=1.2e-5)
        assert_allclose(varied, fixed(momenta), rtol=1e-12)
