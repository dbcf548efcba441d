strong = Coupling("strong", "1j*G", {"QCD": 1, "QED": 0})
