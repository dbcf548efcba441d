"""A few particles and parameters with the Standard Model's names, for cards to mention."""

aS = Parameter("aS", "external", "real", 0.118, "", "SMINPUTS", [3])
MT = Parameter("MT", "external", "real", 173, "", "MASS", [6])
MW = Parameter("MW", "external", "real", 80, "", "MASS", [24])
WT = Parameter("WT", "external", "real", 1.5, "", "DECAY", [6])
G = Parameter("G", "internal", "real", "2*cmath.sqrt(aS*cmath.pi)")
