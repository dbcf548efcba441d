import couplings as C
import lorentz as L
import particles as P
from object_library import Vertex, all_vertices

V_1 = Vertex(name="V_1", particles=[P.g, P.g, P.g], color=["f(1,2,3)"], lorentz=[L.VVV1], couplings={(0, 0): C.GC_1})
V_2 = Vertex(name="V_2", particles=[P.la_bar, P.la, P.av], color=["1"], lorentz=[L.FFV1], couplings={(0, 0): C.GC_2})
V_3 = Vertex(name="V_3", particles=[P.lb_bar, P.lb, P.av], color=["1"], lorentz=[L.FFV1], couplings={(0, 0): C.GC_2})
V_4 = Vertex(name="V_4", particles=[P.qa_bar, P.qa, P.g], color=["T(3,2,1)"], lorentz=[L.FFV1], couplings={(0, 0): C.GC_3})
V_5 = Vertex(name="V_5", particles=[P.qb_bar, P.qb, P.g], color=["T(3,2,1)"], lorentz=[L.FFV1], couplings={(0, 0): C.GC_3})
V_6 = Vertex(name="V_6", particles=[P.la_bar, P.la, P.lb_bar, P.lb], color=["1"], lorentz=[L.FFFF1, L.FFFF2, L.FFFF3], couplings={(0, 0): C.GC_4, (0, 1): C.GC_5, (0, 2): C.GC_6})
V_7 = Vertex(name="V_7", particles=[P.la_bar, P.la, P.la_bar, P.la], color=["1"], lorentz=[L.FFFF4, L.FFFF5, L.FFFF6, L.FFFF7], couplings={(0, 0): C.GC_4, (0, 1): C.GC_4, (0, 2): C.GC_5, (0, 3): C.GC_5})
V_8 = Vertex(name="V_8", particles=[P.qa_bar, P.qa, P.qb_bar, P.qb], color=["Identity(1,2)*Identity(3,4)", "T(-1,2,1)*T(-1,4,3)", "T(-1,4,1)*T(-1,2,3)"], lorentz=[L.FFFF4, L.FFFF1, L.FFFF8], couplings={(0, 0): C.GC_7, (1, 1): C.GC_8, (2, 2): C.GC_4})
V_9 = Vertex(name="V_9", particles=[P.qb_bar, P.qb, P.qb_bar, P.qb], color=["T(-1,2,1)*T(-1,4,3)", "T(-1,4,1)*T(-1,2,3)", "Identity(1,2)*Identity(3,4)", "Identity(1,4)*Identity(2,3)"], lorentz=[L.FFFF4, L.FFFF5, L.FFFF9, L.FFFF8], couplings={(0, 0): C.GC_8, (1, 1): C.GC_8, (2, 2): C.GC_7, (3, 3): C.GC_7})
