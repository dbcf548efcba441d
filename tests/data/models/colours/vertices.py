import couplings as C
import lorentz as L
import particles as P
from object_library import Vertex, all_vertices

V_1 = Vertex(name="V_1", particles=[P.g, P.g, P.g], color=["f(1,2,3)"], lorentz=[L.VVV1], couplings={(0, 0): C.GC_1})
V_2 = Vertex(name="V_2", particles=[P.qa_bar, P.qa, P.g], color=["T(3,2,1)"], lorentz=[L.FFV1], couplings={(0, 0): C.GC_2})
V_3 = Vertex(name="V_3", particles=[P.qb_bar, P.qb, P.g], color=["T(3,2,1)"], lorentz=[L.FFV1], couplings={(0, 0): C.GC_2})
V_4 = Vertex(name="V_4", particles=[P.g, P.six_bar, P.six], color=["T6(1,3,2)"], lorentz=[L.VSS1], couplings={(0, 0): C.GC_3})
V_5 = Vertex(name="V_5", particles=[P.g, P.g, P.six_bar, P.six], color=["T6(1,-1,3)*T6(2,4,-1)", "T6(1,4,-1)*T6(2,-1,3)"], lorentz=[L.VVSS1], couplings={(0, 0): C.GC_4, (1, 0): C.GC_4})
V_6 = Vertex(name="V_6", particles=[P.g, P.tri_bar, P.tri], color=["T(1,3,2)"], lorentz=[L.VSS1], couplings={(0, 0): C.GC_3})
V_7 = Vertex(name="V_7", particles=[P.g, P.g, P.tri_bar, P.tri], color=["T(1,-1,3)*T(2,4,-1)", "T(1,4,-1)*T(2,-1,3)"], lorentz=[L.VVSS1], couplings={(0, 0): C.GC_4, (1, 0): C.GC_4})
V_8 = Vertex(name="V_8", particles=[P.qa, P.qa, P.six_bar], color=["K6Bar(3,1,2)"], lorentz=[L.FFS1], couplings={(0, 0): C.GC_5})
V_9 = Vertex(name="V_9", particles=[P.qa_bar, P.qa_bar, P.six], color=["K6(3,1,2)"], lorentz=[L.FFS2], couplings={(0, 0): C.GC_5})
V_10 = Vertex(name="V_10", particles=[P.qa, P.qb, P.six_bar], color=["K6Bar(3,1,2)"], lorentz=[L.FFS1], couplings={(0, 0): C.GC_5})
V_11 = Vertex(name="V_11", particles=[P.qb_bar, P.qa_bar, P.six], color=["K6(3,1,2)"], lorentz=[L.FFS2], couplings={(0, 0): C.GC_5})
V_12 = Vertex(name="V_12", particles=[P.qa, P.qb, P.tri], color=["Epsilon(1,2,3)"], lorentz=[L.FFS1], couplings={(0, 0): C.GC_6})
V_13 = Vertex(name="V_13", particles=[P.qa_bar, P.qb_bar, P.tri_bar], color=["EpsilonBar(1,2,3)"], lorentz=[L.FFS2], couplings={(0, 0): C.GC_6})
V_14 = Vertex(name="V_14", particles=[P.g, P.oct, P.oct], color=["f(1,2,3)"], lorentz=[L.VSS1], couplings={(0, 0): C.GC_7})
V_15 = Vertex(name="V_15", particles=[P.g, P.g, P.oct, P.oct], color=["f(1,3,-1)*f(2,4,-1)", "f(1,4,-1)*f(2,3,-1)"], lorentz=[L.VVSS1], couplings={(0, 0): C.GC_4, (1, 0): C.GC_4})
V_16 = Vertex(name="V_16", particles=[P.oct, P.oct, P.oct], color=["d(1,2,3)"], lorentz=[L.SSS1], couplings={(0, 0): C.GC_8})
V_17 = Vertex(name="V_17", particles=[P.g, P.g, P.oct], color=["d(1,2,3)"], lorentz=[L.VVS1], couplings={(0, 0): C.GC_9})
V_18 = Vertex(name="V_18", particles=[P.qb_bar, P.qb, P.oct], color=["T(3,2,1)"], lorentz=[L.FFS3], couplings={(0, 0): C.GC_10})
