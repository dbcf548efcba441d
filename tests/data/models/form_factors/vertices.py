import couplings as C
import lorentz as L
import particles as P
from object_library import Vertex, all_vertices

V_1 = Vertex(name="V_1", particles=[P.ep, P.em, P.a], color=["1"], lorentz=[L.FFV1], couplings={(0, 0): C.GC_1})
V_2 = Vertex(name="V_2", particles=[P.ep, P.em, P.z], color=["1"], lorentz=[L.FFV2], couplings={(0, 0): C.GC_2})
V_3 = Vertex(name="V_3", particles=[P.mup, P.mum, P.z], color=["1"], lorentz=[L.FFV2], couplings={(0, 0): C.GC_2})
V_4 = Vertex(name="V_4", particles=[P.mup, P.mum, P.a], color=["1"], lorentz=[L.FFV3, L.FFV4], couplings={(0, 0): C.GC_1, (0, 1): C.GC_3})
V_5 = Vertex(name="V_5", particles=[P.z, P.z, P.h], color=["1"], lorentz=[L.VVS1], couplings={(0, 0): C.GC_4})
V_6 = Vertex(name="V_6", particles=[P.a, P.z, P.h], color=["1"], lorentz=[L.VVS2], couplings={(0, 0): C.GC_5})
