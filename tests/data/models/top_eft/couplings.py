from object_library import Coupling, all_couplings

ggg = Coupling(name="ggg", value="-G", order={"QCD": 1})
gggg = Coupling(name="gggg", value="complex(0,1)*G**2", order={"QCD": 2})
qqg = Coupling(name="qqg", value="complex(0,1)*G", order={"QCD": 1})
ttg_right = Coupling(name="ttg_right", value="complex(0,1)*dipole", order={"NP": 1})
ttg_left = Coupling(name="ttg_left", value="complex(0,1)*complexconjugate(dipole)", order={"NP": 1})
ttgg_right = Coupling(name="ttgg_right", value="G*dipole", order={"NP": 1, "QCD": 1})
ttgg_left = Coupling(name="ttgg_left", value="G*complexconjugate(dipole)", order={"NP": 1, "QCD": 1})
tu8 = Coupling(name="tu8", value="complex(0,1)*ctu8/Lambda**2", order={"NP": 1})
td8 = Coupling(name="td8", value="complex(0,1)*ctd8/Lambda**2", order={"NP": 1})
Qj8 = Coupling(name="Qj8", value="complex(0,1)*cQj8/Lambda**2", order={"NP": 1})
Qj1 = Coupling(name="Qj1", value="complex(0,1)*cQj1/Lambda**2", order={"NP": 1})
