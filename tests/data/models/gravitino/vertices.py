import couplings as C
import lorentz as L
import particles as P
from object_library import Vertex, all_vertices

V_1 = Vertex(name="V_1", particles=[P.ep, P.em, P.a], color=["1"], lorentz=[L.FFV1], couplings={(0, 0): C.GC_1})
V_2 = Vertex(name="V_2", particles=[P.a, P.erp, P.erm], color=["1"], lorentz=[L.VSS1], couplings={(0, 0): C.GC_2})
V_3 = Vertex(name="V_3", particles=[P.n1, P.em, P.erp], color=["1"], lorentz=[L.FFS1], couplings={(0, 0): C.GC_3})
V_4 = Vertex(name="V_4", particles=[P.ep, P.n1, P.erm], color=["1"], lorentz=[L.FFS2], couplings={(0, 0): C.GC_3})
V_5 = Vertex(name="V_5", particles=[P.n1, P.grv, P.a], color=["1"], lorentz=[L.FRV1], couplings={(0, 0): C.GC_4})
V_6 = Vertex(name="V_6", particles=[P.ep, P.grv, P.erm], color=["1"], lorentz=[L.FRS1], couplings={(0, 0): C.GC_5})
V_7 = Vertex(name="V_7", particles=[P.grv, P.em, P.erp], color=["1"], lorentz=[L.RFS1], couplings={(0, 0): C.GC_6})
