from object_library import Parameter, all_parameters

ZERO = Parameter(name="ZERO", nature="internal", type="real", value="0.0", texname="ZERO")
aEWM1 = Parameter(name="aEWM1", nature="external", type="real", value=127.9, texname="aEWM1", lhablock="SMINPUTS", lhacode=[1])
aS = Parameter(name="aS", nature="external", type="real", value=0.118, texname="aS", lhablock="SMINPUTS", lhacode=[3])
Mn1 = Parameter(name="Mn1", nature="external", type="real", value=150.0, texname="Mn1", lhablock="MASS", lhacode=[1000022])
Mgrv = Parameter(name="Mgrv", nature="external", type="real", value=60.0, texname="Mgrv", lhablock="MASS", lhacode=[1000039])
Mer = Parameter(name="Mer", nature="external", type="real", value=230.0, texname="Mer", lhablock="MASS", lhacode=[2000011])
Wn1 = Parameter(name="Wn1", nature="external", type="real", value=0.4, texname="Wn1", lhablock="DECAY", lhacode=[1000022])
Wer = Parameter(name="Wer", nature="external", type="real", value=1.2, texname="Wer", lhablock="DECAY", lhacode=[2000011])
Mpl = Parameter(name="Mpl", nature="external", type="real", value=700.0, texname="Mpl", lhablock="TOY", lhacode=[1])
G = Parameter(name="G", nature="internal", type="real", value="2*cmath.sqrt(aS)*cmath.sqrt(cmath.pi)", texname="G")
ee = Parameter(name="ee", nature="internal", type="real", value="2*cmath.sqrt(cmath.pi/aEWM1)", texname="ee")
