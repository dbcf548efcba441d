import couplings as C
import lorentz as L
import particles as P
from object_library import Vertex, all_vertices

V_1 = Vertex(name="V_1", particles=[P.psi_bar, P.psi, P.phi], color=["1"], lorentz=[L.FFS1], couplings={(0, 0): C.GC_1})
V_2 = Vertex(name="V_2", particles=[P.psi_bar, P.psi, P.rho], color=["1"], lorentz=[L.FFV1], couplings={(0, 0): C.GC_2})
V_3 = Vertex(name="V_3", particles=[P.psi_bar, P.psi, P.av], color=["1"], lorentz=[L.FFV2], couplings={(0, 0): C.GC_2})
V_4 = Vertex(name="V_4", particles=[P.psi_bar, P.psi, P.eta], color=["1"], lorentz=[L.FFS1], couplings={(0, 0): C.GC_1})
V_5 = Vertex(name="V_5", particles=[P.psi_bar, P.chi, P.eta], color=["1"], lorentz=[L.FFS2, L.FFS3], couplings={(0, 0): C.GC_1, (0, 1): C.GC_2})
V_6 = Vertex(name="V_6", particles=[P.chi_bar, P.psi, P.eta], color=["1"], lorentz=[L.FFS3, L.FFS2], couplings={(0, 0): C.GC_1, (0, 1): C.GC_2})
