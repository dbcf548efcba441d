import couplings as C
import lorentz as L
import particles as P
from object_library import Vertex, all_vertices

V_1 = Vertex(name="V_1", particles=[P.ep, P.em, P.a], color=["1"], lorentz=[L.FFV1], couplings={(0, 0): C.GC_1})
V_2 = Vertex(name="V_2", particles=[P.tbar, P.t, P.a], color=["Identity(1,2)"], lorentz=[L.FFV1], couplings={(0, 0): C.GC_2})
V_3 = Vertex(name="V_3", particles=[P.tbar, P.t, P.g], color=["T(3,2,1)"], lorentz=[L.FFV1], couplings={(0, 0): C.GC_3})
V_4 = Vertex(name="V_4", particles=[P.g, P.g, P.g], color=["f(1,2,3)"], lorentz=[L.VVV1], couplings={(0, 0): C.GC_4})
V_5 = Vertex(name="V_5", particles=[P.t32bar, P.t32, P.g], color=["T(3,2,1)"], lorentz=[L.RRV1], couplings={(0, 0): C.GC_5})
V_6 = Vertex(name="V_6", particles=[P.t32bar, P.t32, P.a], color=["Identity(1,2)"], lorentz=[L.RRV1], couplings={(0, 0): C.GC_6})
V_7 = Vertex(name="V_7", particles=[P.tbar, P.t32, P.a], color=["Identity(1,2)"], lorentz=[L.FRV1, L.FRV2], couplings={(0, 0): C.GC_7, (0, 1): C.GC_8})
V_8 = Vertex(name="V_8", particles=[P.t32bar, P.t, P.a], color=["Identity(1,2)"], lorentz=[L.RFV1, L.RFV2], couplings={(0, 0): C.GC_7, (0, 1): C.GC_8})
