from object_library import Parameter, all_parameters

ZERO = Parameter(name="ZERO", nature="internal", type="real", value="0.0")
aS = Parameter(name="aS", nature="external", type="real", value=0.118, lhablock="SMINPUTS", lhacode=[3])
MT = Parameter(name="MT", nature="external", type="real", value=173.0, lhablock="MASS", lhacode=[6])
WT = Parameter(name="WT", nature="external", type="real", value=0.0, lhablock="DECAY", lhacode=[6])
Lambda = Parameter(name="Lambda", nature="external", type="real", value=1000.0, lhablock="CUTOFF", lhacode=[1])
ctGRe = Parameter(name="ctGRe", nature="external", type="real", value=0.0, lhablock="SMEFT", lhacode=[1])
ctGIm = Parameter(name="ctGIm", nature="external", type="real", value=0.0, lhablock="SMEFT", lhacode=[2])
ctu8 = Parameter(name="ctu8", nature="external", type="real", value=0.0, lhablock="SMEFT", lhacode=[3])
ctd8 = Parameter(name="ctd8", nature="external", type="real", value=0.0, lhablock="SMEFT", lhacode=[4])
cQj8 = Parameter(name="cQj8", nature="external", type="real", value=0.0, lhablock="SMEFT", lhacode=[5])
cQj1 = Parameter(name="cQj1", nature="external", type="real", value=0.0, lhablock="SMEFT", lhacode=[6])

G = Parameter(name="G", nature="internal", type="real", value="2*cmath.sqrt(aS)*cmath.sqrt(cmath.pi)")
dipole = Parameter(name="dipole", nature="internal", type="complex", value="complex(ctGRe, ctGIm)*246.22/(cmath.sqrt(2)*Lambda**2)")
