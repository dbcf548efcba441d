FFV = Lorentz("FFV", [2, 2, 3], "Gamma(3,2,1)")
