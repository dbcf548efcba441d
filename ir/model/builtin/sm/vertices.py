# A key (i, j) gives the coupling of colour structure i with Lorentz structure j.

import couplings as c
import lorentz as s
import particles as p

plain = ["1"]
delta = ["Identity(1,2)"]
generator = ["T(3,2,1)"]
chiral = [s.left, s.right]

# Gluons
Vertex("g g g", [p.g, p.g, p.g], ["f(1,2,3)"], [s.three_vectors], {(0, 0): c.ggg})
Vertex(
    "g g g g",
    [p.g, p.g, p.g, p.g],
    ["f(1,2,-1)*f(3,4,-1)", "f(1,3,-1)*f(2,4,-1)", "f(1,4,-1)*f(2,3,-1)"],
    [s.gluons_12_34, s.gluons_13_24, s.gluons_14_23],
    {(0, 0): c.gggg, (1, 1): c.gggg, (2, 2): c.gggg},
)
Vertex("u~ u g", [p.u_bar, p.u, p.g], generator, [s.vector], {(0, 0): c.gluon_quark})
Vertex("c~ c g", [p.c_bar, p.c, p.g], generator, [s.vector], {(0, 0): c.gluon_quark})
Vertex("t~ t g", [p.t_bar, p.t, p.g], generator, [s.vector], {(0, 0): c.gluon_quark})
Vertex("d~ d g", [p.d_bar, p.d, p.g], generator, [s.vector], {(0, 0): c.gluon_quark})
Vertex("s~ s g", [p.s_bar, p.s, p.g], generator, [s.vector], {(0, 0): c.gluon_quark})
Vertex("b~ b g", [p.b_bar, p.b, p.g], generator, [s.vector], {(0, 0): c.gluon_quark})

# Electroweak bosons among themselves
Vertex("a w- w+", [p.a, p.w_bar, p.w], plain, [s.three_vectors], {(0, 0): c.aww})
Vertex("w- w+ z", [p.w_bar, p.w, p.z], plain, [s.three_vectors], {(0, 0): c.wwz})
Vertex("a a w- w+", [p.a, p.a, p.w_bar, p.w], plain, [s.four_vectors], {(0, 0): c.aaww})
Vertex("a z w- w+", [p.a, p.z, p.w_bar, p.w], plain, [s.four_vectors], {(0, 0): c.azww})
Vertex("z z w- w+", [p.z, p.z, p.w_bar, p.w], plain, [s.four_vectors], {(0, 0): c.zzww})
Vertex("w- w- w+ w+", [p.w_bar, p.w_bar, p.w, p.w], plain, [s.four_vectors], {(0, 0): c.wwww})

# The Higgs boson
Vertex("h h h", [p.h, p.h, p.h], plain, [s.three_scalars], {(0, 0): c.hhh})
Vertex("h h h h", [p.h, p.h, p.h, p.h], plain, [s.four_scalars], {(0, 0): c.hhhh})
Vertex("w- w+ h", [p.w_bar, p.w, p.h], plain, [s.vectors_scalar], {(0, 0): c.wwh})
Vertex("z z h", [p.z, p.z, p.h], plain, [s.vectors_scalar], {(0, 0): c.zzh})
Vertex("w- w+ h h", [p.w_bar, p.w, p.h, p.h], plain, [s.vectors_scalars], {(0, 0): c.wwhh})
Vertex("z z h h", [p.z, p.z, p.h, p.h], plain, [s.vectors_scalars], {(0, 0): c.zzhh})
Vertex("c~ c h", [p.c_bar, p.c, p.h], delta, [s.yukawa], {(0, 0): c.higgs_c})
Vertex("b~ b h", [p.b_bar, p.b, p.h], delta, [s.yukawa], {(0, 0): c.higgs_b})
Vertex("t~ t h", [p.t_bar, p.t, p.h], delta, [s.yukawa], {(0, 0): c.higgs_t})
Vertex("e+ e- h", [p.e_bar, p.e, p.h], plain, [s.yukawa], {(0, 0): c.higgs_e})
Vertex("mu+ mu- h", [p.mu_bar, p.mu, p.h], plain, [s.yukawa], {(0, 0): c.higgs_mu})
Vertex("ta+ ta- h", [p.ta_bar, p.ta, p.h], plain, [s.yukawa], {(0, 0): c.higgs_ta})

# Photon and fermion
Vertex("u~ u a", [p.u_bar, p.u, p.a], delta, [s.vector], {(0, 0): c.photon_up})
Vertex("c~ c a", [p.c_bar, p.c, p.a], delta, [s.vector], {(0, 0): c.photon_up})
Vertex("t~ t a", [p.t_bar, p.t, p.a], delta, [s.vector], {(0, 0): c.photon_up})
Vertex("d~ d a", [p.d_bar, p.d, p.a], delta, [s.vector], {(0, 0): c.photon_down})
Vertex("s~ s a", [p.s_bar, p.s, p.a], delta, [s.vector], {(0, 0): c.photon_down})
Vertex("b~ b a", [p.b_bar, p.b, p.a], delta, [s.vector], {(0, 0): c.photon_down})
Vertex("e+ e- a", [p.e_bar, p.e, p.a], plain, [s.vector], {(0, 0): c.photon_lepton})
Vertex("mu+ mu- a", [p.mu_bar, p.mu, p.a], plain, [s.vector], {(0, 0): c.photon_lepton})
Vertex("ta+ ta- a", [p.ta_bar, p.ta, p.a], plain, [s.vector], {(0, 0): c.photon_lepton})

# Z and fermion
Vertex("u~ u z", [p.u_bar, p.u, p.z], delta, chiral, {(0, 0): c.z_up_left, (0, 1): c.z_up_right})
Vertex("c~ c z", [p.c_bar, p.c, p.z], delta, chiral, {(0, 0): c.z_up_left, (0, 1): c.z_up_right})
Vertex("t~ t z", [p.t_bar, p.t, p.z], delta, chiral, {(0, 0): c.z_up_left, (0, 1): c.z_up_right})
Vertex("d~ d z", [p.d_bar, p.d, p.z], delta, chiral, {(0, 0): c.z_down_left, (0, 1): c.z_down_right})
Vertex("s~ s z", [p.s_bar, p.s, p.z], delta, chiral, {(0, 0): c.z_down_left, (0, 1): c.z_down_right})
Vertex("b~ b z", [p.b_bar, p.b, p.z], delta, chiral, {(0, 0): c.z_down_left, (0, 1): c.z_down_right})
Vertex("e+ e- z", [p.e_bar, p.e, p.z], plain, chiral, {(0, 0): c.z_lepton_left, (0, 1): c.z_lepton_right})
Vertex("mu+ mu- z", [p.mu_bar, p.mu, p.z], plain, chiral, {(0, 0): c.z_lepton_left, (0, 1): c.z_lepton_right})
Vertex("ta+ ta- z", [p.ta_bar, p.ta, p.z], plain, chiral, {(0, 0): c.z_lepton_left, (0, 1): c.z_lepton_right})
Vertex("ve~ ve z", [p.ve_bar, p.ve, p.z], plain, [s.left], {(0, 0): c.z_neutrino})
Vertex("vm~ vm z", [p.vm_bar, p.vm, p.z], plain, [s.left], {(0, 0): c.z_neutrino})
Vertex("vt~ vt z", [p.vt_bar, p.vt, p.z], plain, [s.left], {(0, 0): c.z_neutrino})

# W and fermions
Vertex("e+ ve w-", [p.e_bar, p.ve, p.w_bar], plain, [s.left], {(0, 0): c.w_leptons})
Vertex("ve~ e- w+", [p.ve_bar, p.e, p.w], plain, [s.left], {(0, 0): c.w_leptons})
Vertex("mu+ vm w-", [p.mu_bar, p.vm, p.w_bar], plain, [s.left], {(0, 0): c.w_leptons})
Vertex("vm~ mu- w+", [p.vm_bar, p.mu, p.w], plain, [s.left], {(0, 0): c.w_leptons})
Vertex("ta+ vt w-", [p.ta_bar, p.vt, p.w_bar], plain, [s.left], {(0, 0): c.w_leptons})
Vertex("vt~ ta- w+", [p.vt_bar, p.ta, p.w], plain, [s.left], {(0, 0): c.w_leptons})
Vertex("d~ u w-", [p.d_bar, p.u, p.w_bar], delta, [s.left], {(0, 0): c.w_d_u})
Vertex("u~ d w+", [p.u_bar, p.d, p.w], delta, [s.left], {(0, 0): c.w_u_d})
Vertex("s~ u w-", [p.s_bar, p.u, p.w_bar], delta, [s.left], {(0, 0): c.w_s_u})
Vertex("u~ s w+", [p.u_bar, p.s, p.w], delta, [s.left], {(0, 0): c.w_u_s})
Vertex("b~ u w-", [p.b_bar, p.u, p.w_bar], delta, [s.left], {(0, 0): c.w_b_u})
Vertex("u~ b w+", [p.u_bar, p.b, p.w], delta, [s.left], {(0, 0): c.w_u_b})
Vertex("d~ c w-", [p.d_bar, p.c, p.w_bar], delta, [s.left], {(0, 0): c.w_d_c})
Vertex("c~ d w+", [p.c_bar, p.d, p.w], delta, [s.left], {(0, 0): c.w_c_d})
Vertex("s~ c w-", [p.s_bar, p.c, p.w_bar], delta, [s.left], {(0, 0): c.w_s_c})
Vertex("c~ s w+", [p.c_bar, p.s, p.w], delta, [s.left], {(0, 0): c.w_c_s})
Vertex("b~ c w-", [p.b_bar, p.c, p.w_bar], delta, [s.left], {(0, 0): c.w_b_c})
Vertex("c~ b w+", [p.c_bar, p.b, p.w], delta, [s.left], {(0, 0): c.w_c_b})
Vertex("d~ t w-", [p.d_bar, p.t, p.w_bar], delta, [s.left], {(0, 0): c.w_d_t})
Vertex("t~ d w+", [p.t_bar, p.d, p.w], delta, [s.left], {(0, 0): c.w_t_d})
Vertex("s~ t w-", [p.s_bar, p.t, p.w_bar], delta, [s.left], {(0, 0): c.w_s_t})
Vertex("t~ s w+", [p.t_bar, p.s, p.w], delta, [s.left], {(0, 0): c.w_t_s})
Vertex("b~ t w-", [p.b_bar, p.t, p.w_bar], delta, [s.left], {(0, 0): c.w_b_t})
Vertex("t~ b w+", [p.t_bar, p.b, p.w], delta, [s.left], {(0, 0): c.w_t_b})
