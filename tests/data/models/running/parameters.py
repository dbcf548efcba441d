from object_library import Parameter, all_parameters

ZERO = Parameter(name="ZERO", nature="internal", type="real", value="0.0", texname="0")
aS = Parameter(name="aS", nature="external", type="real", value=0.118, texname="aS", lhablock="SMINPUTS", lhacode=[3])
MT = Parameter(name="MT", nature="external", type="real", value=173.0, texname="MT", lhablock="MASS", lhacode=[6])
c1 = Parameter(name="c1", nature="external", type="real", value=1.5, texname="c1", lhablock="DIM6", lhacode=[1])
c8 = Parameter(name="c8", nature="external", type="real", value=0.0, texname="c8", lhablock="DIM6", lhacode=[2])
