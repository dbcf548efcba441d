import couplings as C
import lorentz as L
import particles as P
from object_library import Vertex, all_vertices

V_1 = Vertex(name="V_1", particles=[P.psi_bar, P.psi, P.av], color=["1"], lorentz=[L.FFV1], couplings={(0, 0): C.GC_1})
V_2 = Vertex(name="V_2", particles=[P.psi_bar, P.psi, P.rho], color=["1"], lorentz=[L.FFV1, L.FFV2, L.FFV3, L.FFV4], couplings={(0, 0): C.GC_1, (0, 1): C.GC_2, (0, 2): C.GC_3, (0, 3): C.GC_4})
V_3 = Vertex(name="V_3", particles=[P.psi_bar, P.psi, P.phi], color=["1"], lorentz=[L.FFS1, L.FFS2], couplings={(0, 0): C.GC_5, (0, 1): C.GC_6})
V_4 = Vertex(name="V_4", particles=[P.av, P.av, P.phi], color=["1"], lorentz=[L.VVS1, L.VVS2], couplings={(0, 0): C.GC_7, (0, 1): C.GC_8})
V_5 = Vertex(name="V_5", particles=[P.rho, P.rho, P.av], color=["1"], lorentz=[L.VVV1], couplings={(0, 0): C.GC_9})
