import couplings as C
import lorentz as L
import particles as P
from object_library import Vertex, all_vertices

V_1 = Vertex(name="V_1", particles=[P.q_bar, P.q, P.t_bar, P.t], color=["Identity(1,2)*Identity(3,4)", "T(-1,2,1)*T(-1,4,3)"], lorentz=[L.FFFF], couplings={(0, 0): C.GC_1, (1, 0): C.GC_2})
