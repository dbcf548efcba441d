from object_library import Parameter, all_parameters

ZERO = Parameter(name="ZERO", nature="internal", type="real", value="0.0", texname="ZERO")
aEWM1 = Parameter(name="aEWM1", nature="external", type="real", value=127.9, texname="aEWM1", lhablock="SMINPUTS", lhacode=[1])
aS = Parameter(name="aS", nature="external", type="real", value=0.118, texname="aS", lhablock="SMINPUTS", lhacode=[3])
MT = Parameter(name="MT", nature="external", type="real", value=173.0, texname="MT", lhablock="MASS", lhacode=[6])
MT32 = Parameter(name="MT32", nature="external", type="real", value=400.0, texname="MT32", lhablock="MASS", lhacode=[4000006])
WT = Parameter(name="WT", nature="external", type="real", value=1.5, texname="WT", lhablock="DECAY", lhacode=[6])
WT32 = Parameter(name="WT32", nature="external", type="real", value=8.0, texname="WT32", lhablock="DECAY", lhacode=[4000006])
Lam = Parameter(name="Lam", nature="external", type="real", value=900.0, texname="Lam", lhablock="TOY", lhacode=[1])
cL = Parameter(name="cL", nature="external", type="real", value=0.8, texname="cL", lhablock="TOY", lhacode=[2])
cR = Parameter(name="cR", nature="external", type="real", value=0.35, texname="cR", lhablock="TOY", lhacode=[3])
G = Parameter(name="G", nature="internal", type="real", value="2*cmath.sqrt(aS)*cmath.sqrt(cmath.pi)", texname="G")
ee = Parameter(name="ee", nature="internal", type="real", value="2*cmath.sqrt(cmath.pi/aEWM1)", texname="ee")
