# Unitary gauge: there are no ghosts and no Goldstone bosons. `spin` is 2s + 1.

import parameters as p

# Gauge bosons and the Higgs boson
a = Particle(22, "a", "a", spin=3, color=1, mass=p.ZERO, width=p.ZERO, charge=0)
z = Particle(23, "z", "z", spin=3, color=1, mass=p.MZ, width=p.WZ, charge=0)
w = Particle(24, "w+", "w-", spin=3, color=1, mass=p.MW, width=p.WW, charge=1)
g = Particle(21, "g", "g", spin=3, color=8, mass=p.ZERO, width=p.ZERO, charge=0)
h = Particle(25, "h", "h", spin=1, color=1, mass=p.MH, width=p.WH, charge=0)

# Quarks
u = Particle(2, "u", "u~", spin=2, color=3, mass=p.ZERO, width=p.ZERO, charge=2 / 3)
c = Particle(4, "c", "c~", spin=2, color=3, mass=p.MC, width=p.ZERO, charge=2 / 3)
t = Particle(6, "t", "t~", spin=2, color=3, mass=p.MT, width=p.WT, charge=2 / 3)
d = Particle(1, "d", "d~", spin=2, color=3, mass=p.ZERO, width=p.ZERO, charge=-1 / 3)
s = Particle(3, "s", "s~", spin=2, color=3, mass=p.ZERO, width=p.ZERO, charge=-1 / 3)
b = Particle(5, "b", "b~", spin=2, color=3, mass=p.MB, width=p.ZERO, charge=-1 / 3)

# Leptons
ve = Particle(12, "ve", "ve~", spin=2, color=1, mass=p.ZERO, width=p.ZERO, charge=0)
vm = Particle(14, "vm", "vm~", spin=2, color=1, mass=p.ZERO, width=p.ZERO, charge=0)
vt = Particle(16, "vt", "vt~", spin=2, color=1, mass=p.ZERO, width=p.ZERO, charge=0)
e = Particle(11, "e-", "e+", spin=2, color=1, mass=p.Me, width=p.ZERO, charge=-1)
mu = Particle(13, "mu-", "mu+", spin=2, color=1, mass=p.MM, width=p.ZERO, charge=-1)
ta = Particle(15, "ta-", "ta+", spin=2, color=1, mass=p.MTA, width=p.WTau, charge=-1)

# Antiparticles
w_bar = w.anti()
u_bar = u.anti()
c_bar = c.anti()
t_bar = t.anti()
d_bar = d.anti()
s_bar = s.anti()
b_bar = b.anti()
ve_bar = ve.anti()
vm_bar = vm.anti()
vt_bar = vt.anti()
e_bar = e.anti()
mu_bar = mu.anti()
ta_bar = ta.anti()
