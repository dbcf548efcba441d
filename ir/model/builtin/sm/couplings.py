# Each coupling includes the factor i of its Feynman rule. Signs and phases follow MadGraph's `sm`.

# Gluons
ggg = Coupling("ggg", "-G", {"QCD": 1})
gggg = Coupling("gggg", "1j*G**2", {"QCD": 2})
gluon_quark = Coupling("gluon_quark", "1j*G", {"QCD": 1})

# Electroweak bosons among themselves
aww = Coupling("aww", "1j*ee", {"QED": 1})
wwz = Coupling("wwz", "1j*gw*cw", {"QED": 1})
aaww = Coupling("aaww", "-1j*ee**2", {"QED": 2})
azww = Coupling("azww", "-1j*ee*gw*cw", {"QED": 2})
zzww = Coupling("zzww", "-1j*(gw*cw)**2", {"QED": 2})
wwww = Coupling("wwww", "1j*gw**2", {"QED": 2})

# The Higgs boson
hhh = Coupling("hhh", "-3j*MH**2/vev", {"QED": 1})
hhhh = Coupling("hhhh", "-3j*MH**2/vev**2", {"QED": 2})
wwh = Coupling("wwh", "1j*gw*MW", {"QED": 1})
zzh = Coupling("zzh", "1j*gz*MZ", {"QED": 1})
wwhh = Coupling("wwhh", "1j*gw**2/2", {"QED": 2})
zzhh = Coupling("zzhh", "1j*gz**2/2", {"QED": 2})
higgs_c = Coupling("higgs_c", "-1j*ymc/vev", {"QED": 1})
higgs_b = Coupling("higgs_b", "-1j*ymb/vev", {"QED": 1})
higgs_t = Coupling("higgs_t", "-1j*ymt/vev", {"QED": 1})
higgs_e = Coupling("higgs_e", "-1j*yme/vev", {"QED": 1})
higgs_mu = Coupling("higgs_mu", "-1j*ymm/vev", {"QED": 1})
higgs_ta = Coupling("higgs_ta", "-1j*ymtau/vev", {"QED": 1})

# Photon and fermion: i e Q
photon_up = Coupling("photon_up", "2j*ee/3", {"QED": 1})
photon_down = Coupling("photon_down", "-1j*ee/3", {"QED": 1})
photon_lepton = Coupling("photon_lepton", "-1j*ee", {"QED": 1})

# Z and fermion: i g_Z (T3 - Q sin^2 theta_W)
z_up_left = Coupling("z_up_left", "1j*gz*(1/2 - 2*sw2/3)", {"QED": 1})
z_up_right = Coupling("z_up_right", "-2j*gz*sw2/3", {"QED": 1})
z_down_left = Coupling("z_down_left", "1j*gz*(sw2/3 - 1/2)", {"QED": 1})
z_down_right = Coupling("z_down_right", "1j*gz*sw2/3", {"QED": 1})
z_lepton_left = Coupling("z_lepton_left", "1j*gz*(sw2 - 1/2)", {"QED": 1})
z_lepton_right = Coupling("z_lepton_right", "1j*gz*sw2", {"QED": 1})
z_neutrino = Coupling("z_neutrino", "1j*gz/2", {"QED": 1})

# W and fermions, named by the antifermion and the fermion
w_leptons = Coupling("w_leptons", "1j*gw/sqrt(2)", {"QED": 1})
w_d_u = Coupling("w_d_u", "1j*gw*Vud/sqrt(2)", {"QED": 1})
w_s_u = Coupling("w_s_u", "1j*gw*Vus/sqrt(2)", {"QED": 1})
w_b_u = Coupling("w_b_u", "1j*gw*Vub/sqrt(2)", {"QED": 1})
w_d_c = Coupling("w_d_c", "1j*gw*Vcd/sqrt(2)", {"QED": 1})
w_s_c = Coupling("w_s_c", "1j*gw*Vcs/sqrt(2)", {"QED": 1})
w_b_c = Coupling("w_b_c", "1j*gw*Vcb/sqrt(2)", {"QED": 1})
w_d_t = Coupling("w_d_t", "1j*gw*Vtd/sqrt(2)", {"QED": 1})
w_s_t = Coupling("w_s_t", "1j*gw*Vts/sqrt(2)", {"QED": 1})
w_b_t = Coupling("w_b_t", "1j*gw*Vtb/sqrt(2)", {"QED": 1})
w_u_d = Coupling("w_u_d", "1j*gw*Vud.conjugate()/sqrt(2)", {"QED": 1})
w_u_s = Coupling("w_u_s", "1j*gw*Vus.conjugate()/sqrt(2)", {"QED": 1})
w_u_b = Coupling("w_u_b", "1j*gw*Vub.conjugate()/sqrt(2)", {"QED": 1})
w_c_d = Coupling("w_c_d", "1j*gw*Vcd.conjugate()/sqrt(2)", {"QED": 1})
w_c_s = Coupling("w_c_s", "1j*gw*Vcs.conjugate()/sqrt(2)", {"QED": 1})
w_c_b = Coupling("w_c_b", "1j*gw*Vcb.conjugate()/sqrt(2)", {"QED": 1})
w_t_d = Coupling("w_t_d", "1j*gw*Vtd.conjugate()/sqrt(2)", {"QED": 1})
w_t_s = Coupling("w_t_s", "1j*gw*Vts.conjugate()/sqrt(2)", {"QED": 1})
w_t_b = Coupling("w_t_b", "1j*gw*Vtb.conjugate()/sqrt(2)", {"QED": 1})
