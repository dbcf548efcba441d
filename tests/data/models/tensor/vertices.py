import couplings as C
import lorentz as L
import particles as P
from object_library import Vertex, all_vertices

V_1 = Vertex(name="V_1", particles=[P.phi, P.phi, P.ten], color=["1"], lorentz=[L.SST1, L.SST2], couplings={(0, 0): C.GC_1, (0, 1): C.GC_2})
V_2 = Vertex(name="V_2", particles=[P.psi_bar, P.psi, P.ten], color=["1"], lorentz=[L.FFT1, L.FFT2], couplings={(0, 0): C.GC_3, (0, 1): C.GC_4})
V_3 = Vertex(name="V_3", particles=[P.rho, P.rho, P.ten], color=["1"], lorentz=[L.VVT1, L.VVT2], couplings={(0, 0): C.GC_5, (0, 1): C.GC_6})
V_4 = Vertex(name="V_4", particles=[P.phi, P.ten, P.ten], color=["1"], lorentz=[L.STT1], couplings={(0, 0): C.GC_7})
V_5 = Vertex(name="V_5", particles=[P.psi_bar, P.psi, P.phi], color=["1"], lorentz=[L.FFS1], couplings={(0, 0): C.GC_8})
V_6 = Vertex(name="V_6", particles=[P.psi_bar, P.psi, P.rho], color=["1"], lorentz=[L.FFV1], couplings={(0, 0): C.GC_9})
