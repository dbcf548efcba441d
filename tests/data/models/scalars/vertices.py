import couplings as C
import lorentz as L
import particles as P
from object_library import Vertex, all_vertices

V_1 = Vertex(name="V_1", particles=[P.phi, P.phi, P.phi], color=["1"], lorentz=[L.SSS1], couplings={(0, 0): C.GC_1})
V_2 = Vertex(name="V_2", particles=[P.phi, P.chi_bar, P.chi], color=["1"], lorentz=[L.SSS1, L.SSS2], couplings={(0, 0): C.GC_2, (0, 1): C.GC_3})
V_3 = Vertex(name="V_3", particles=[P.phi, P.chi_bar, P.eta], color=["1"], lorentz=[L.SSS1, L.SSS3], couplings={(0, 0): C.GC_4, (0, 1): C.GC_3})
V_4 = Vertex(name="V_4", particles=[P.phi, P.eta_bar, P.chi], color=["1"], lorentz=[L.SSS1, L.SSS4], couplings={(0, 0): C.GC_5, (0, 1): C.GC_3})
V_5 = Vertex(name="V_5", particles=[P.phi, P.phi, P.phi, P.phi], color=["1"], lorentz=[L.SSSS1, L.SSSS2], couplings={(0, 0): C.GC_6, (0, 1): C.GC_7})
V_6 = Vertex(name="V_6", particles=[P.phi, P.phi, P.phi, P.chi_bar, P.chi], color=["1"], lorentz=[L.SSSSS1, L.SSSSS2], couplings={(0, 0): C.GC_8, (0, 1): C.GC_9})
V_7 = Vertex(name="V_7", particles=[P.phi, P.phi, P.phi, P.phi, P.phi, P.phi], color=["1"], lorentz=[L.SSSSSS1], couplings={(0, 0): C.GC_10})
V_8 = Vertex(name="V_8", particles=[P.phi, P.phi, P.chi_bar, P.chi, P.eta_bar, P.eta], color=["1"], lorentz=[L.SSSSSS2], couplings={(0, 0): C.GC_11})
V_9 = Vertex(name="V_9", particles=[P.rho, P.chi_bar, P.chi], color=["1"], lorentz=[L.VSS1], couplings={(0, 0): C.GC_12})
V_10 = Vertex(name="V_10", particles=[P.rho, P.rho, P.phi], color=["1"], lorentz=[L.VVS1], couplings={(0, 0): C.GC_13})
