import couplings as C
import lorentz as L
import particles as P
from object_library import Vertex, all_vertices

V_1 = Vertex(name="V_1", particles=[P.g, P.g, P.g], color=["f(1,2,3)"], lorentz=[L.VVV], couplings={(0, 0): C.ggg})
V_2 = Vertex(name="V_2", particles=[P.g, P.g, P.g, P.g], color=["f(-1,1,2)*f(3,4,-1)", "f(-1,1,3)*f(2,4,-1)", "f(-1,1,4)*f(2,3,-1)"], lorentz=[L.VVVV1, L.VVVV2, L.VVVV3], couplings={(0, 0): C.gggg, (1, 1): C.gggg, (2, 2): C.gggg})
V_3 = Vertex(name="V_3", particles=[P.d_bar, P.d, P.g], color=["T(3,2,1)"], lorentz=[L.FFV], couplings={(0, 0): C.qqg})
V_4 = Vertex(name="V_4", particles=[P.u_bar, P.u, P.g], color=["T(3,2,1)"], lorentz=[L.FFV], couplings={(0, 0): C.qqg})
V_5 = Vertex(name="V_5", particles=[P.t_bar, P.t, P.g], color=["T(3,2,1)"], lorentz=[L.FFV], couplings={(0, 0): C.qqg})
V_6 = Vertex(name="V_6", particles=[P.t_bar, P.t, P.g], color=["T(3,2,1)"], lorentz=[L.FFV_right, L.FFV_left], couplings={(0, 0): C.ttg_right, (0, 1): C.ttg_left})
V_7 = Vertex(name="V_7", particles=[P.t_bar, P.t, P.g, P.g], color=["f(-1,3,4)*T(-1,2,1)"], lorentz=[L.FFVV_right, L.FFVV_left], couplings={(0, 0): C.ttgg_right, (0, 1): C.ttgg_left})
V_8 = Vertex(name="V_8", particles=[P.u_bar, P.u, P.t_bar, P.t], color=["T(-1,2,1)*T(-1,4,3)", "Identity(1,2)*Identity(3,4)"], lorentz=[L.FFFF_right, L.FFFF_left], couplings={(0, 0): C.tu8, (0, 1): C.Qj8, (1, 1): C.Qj1})
V_9 = Vertex(name="V_9", particles=[P.d_bar, P.d, P.t_bar, P.t], color=["T(-1,2,1)*T(-1,4,3)", "Identity(1,2)*Identity(3,4)"], lorentz=[L.FFFF_right, L.FFFF_left], couplings={(0, 0): C.td8, (0, 1): C.Qj8, (1, 1): C.Qj1})
