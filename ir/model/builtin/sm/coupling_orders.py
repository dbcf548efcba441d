# A diagram weighs QCD + 2 QED.

QCD = CouplingOrder("QCD", expansion_order=99, hierarchy=1)
QED = CouplingOrder("QED", expansion_order=99, hierarchy=2)
