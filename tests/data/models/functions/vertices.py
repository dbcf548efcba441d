import couplings as C
import lorentz as L
import particles as P
from object_library import Vertex, all_vertices

V_1 = Vertex(name="V_1", particles=[P.phi_bar, P.phi, P.stuff], color=["1"], lorentz=[L.SSS], couplings={(0, 0): C.GC_1})
V_2 = Vertex(name="V_2", particles=[P.chi_bar, P.chi, P.stuff], color=["1"], lorentz=[L.SSS], couplings={(0, 0): C.GC_1})
V_3 = Vertex(name="V_3", particles=[P.phi_bar, P.phi, P.chi, P.chi_bar], color=["1"], lorentz=[L.SSSS], couplings={(0, 0): C.GC_2})
