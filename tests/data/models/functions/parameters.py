from object_library import Parameter, all_parameters

ZERO = Parameter(name="ZERO", nature="internal", type="real", value="0.0", texname="0")
scale = Parameter(name="scale", nature="external", type="real", value=400.0, texname="scale", lhablock="NEW", lhacode=[1])
slope = Parameter(name="slope", nature="external", type="real", value=0.37, texname="slope", lhablock="NEW", lhacode=[2])
Mphi = Parameter(name="Mphi", nature="external", type="real", value=50.0, texname="Mphi", lhablock="MASS", lhacode=[9001])
Mchi = Parameter(name="Mchi", nature="external", type="real", value=80.0, texname="Mchi", lhablock="MASS", lhacode=[9002])
