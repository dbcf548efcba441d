# The Standard Model's inputs have MadGraph's names, places and default values, so that its param cards fit.

ZERO = Parameter("ZERO", "internal", "real", "0")

aEWM1 = Parameter("aEWM1", "external", "real", 132.50698, lhablock="SMINPUTS", lhacode=[1])
Gf = Parameter("Gf", "external", "real", 1.16639e-05, lhablock="SMINPUTS", lhacode=[2])
aS = Parameter("aS", "external", "real", 0.118, lhablock="SMINPUTS", lhacode=[3])

lamWS = Parameter("lamWS", "external", "real", 0.2253, lhablock="WOLFENSTEIN", lhacode=[1])
AWS = Parameter("AWS", "external", "real", 0.808, lhablock="WOLFENSTEIN", lhacode=[2])
rhoWS = Parameter("rhoWS", "external", "real", 0.132, lhablock="WOLFENSTEIN", lhacode=[3])
etaWS = Parameter("etaWS", "external", "real", 0.341, lhablock="WOLFENSTEIN", lhacode=[4])

ymc = Parameter("ymc", "external", "real", 1.27, lhablock="YUKAWA", lhacode=[4])
ymb = Parameter("ymb", "external", "real", 4.2, lhablock="YUKAWA", lhacode=[5])
ymt = Parameter("ymt", "external", "real", 164.5, lhablock="YUKAWA", lhacode=[6])
yme = Parameter("yme", "external", "real", 0.000511, lhablock="YUKAWA", lhacode=[11])
ymm = Parameter("ymm", "external", "real", 0.10566, lhablock="YUKAWA", lhacode=[13])
ymtau = Parameter("ymtau", "external", "real", 1.777, lhablock="YUKAWA", lhacode=[15])

MZ = Parameter("MZ", "external", "real", 91.188, lhablock="MASS", lhacode=[23])
MC = Parameter("MC", "external", "real", 1.27, lhablock="MASS", lhacode=[4])
MT = Parameter("MT", "external", "real", 172.0, lhablock="MASS", lhacode=[6])
MB = Parameter("MB", "external", "real", 4.7, lhablock="MASS", lhacode=[5])
MH = Parameter("MH", "external", "real", 125.0, lhablock="MASS", lhacode=[25])
Me = Parameter("Me", "external", "real", 0.000511, lhablock="MASS", lhacode=[11])
MM = Parameter("MM", "external", "real", 0.10566, lhablock="MASS", lhacode=[13])
MTA = Parameter("MTA", "external", "real", 1.777, lhablock="MASS", lhacode=[15])

WZ = Parameter("WZ", "external", "real", 2.44140351, lhablock="DECAY", lhacode=[23])
WW = Parameter("WW", "external", "real", 2.04759951, lhablock="DECAY", lhacode=[24])
WT = Parameter("WT", "external", "real", 1.50833649, lhablock="DECAY", lhacode=[6])
WH = Parameter("WH", "external", "real", 0.00638233934, lhablock="DECAY", lhacode=[25])
WTau = Parameter("WTau", "external", "real", 2.27e-12, lhablock="DECAY", lhacode=[15])

# Gauge couplings, the weak mixing angle and the Higgs field's vacuum value, all at tree level.
G = Parameter("G", "internal", "real", "sqrt(4*pi*aS)")
aEW = Parameter("aEW", "internal", "real", "1/aEWM1")
ee = Parameter("ee", "internal", "real", "sqrt(4*pi*aEW)")
MW = Parameter("MW", "internal", "real", "MZ*sqrt((1 + sqrt(1 - sqrt(8)*pi*aEW/(Gf*MZ**2)))/2)")
cw = Parameter("cw", "internal", "real", "MW/MZ")
sw2 = Parameter("sw2", "internal", "real", "1 - cw**2")
sw = Parameter("sw", "internal", "real", "sqrt(sw2)")
gw = Parameter("gw", "internal", "real", "ee/sw")
gz = Parameter("gz", "internal", "real", "gw/cw")
vev = Parameter("vev", "internal", "real", "2*MW/gw")

# The CKM matrix, to third order in Wolfenstein's lambda.
Vud = Parameter("Vud", "internal", "complex", "1 - lamWS**2/2")
Vus = Parameter("Vus", "internal", "complex", "lamWS")
Vub = Parameter("Vub", "internal", "complex", "AWS*lamWS**3*(rhoWS - 1j*etaWS)")
Vcd = Parameter("Vcd", "internal", "complex", "-Vus")
Vcs = Parameter("Vcs", "internal", "complex", "Vud")
Vcb = Parameter("Vcb", "internal", "complex", "AWS*lamWS**2")
Vtd = Parameter("Vtd", "internal", "complex", "AWS*lamWS**3*(1 - rhoWS - 1j*etaWS)")
Vts = Parameter("Vts", "internal", "complex", "-Vcb")
Vtb = Parameter("Vtb", "internal", "complex", "1")
