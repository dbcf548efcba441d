"""QCD with a few operators of dimension six: the top quark's dipole, and its contact with light quarks."""

import parameters as Param
from object_library import Particle, all_particles

g = Particle(pdg_code=21, name="g", antiname="g", spin=3, color=8, mass=Param.ZERO, width=Param.ZERO, charge=0)
d = Particle(pdg_code=1, name="d", antiname="d~", spin=2, color=3, mass=Param.ZERO, width=Param.ZERO, charge=-1 / 3)
d_bar = d.anti()
u = Particle(pdg_code=2, name="u", antiname="u~", spin=2, color=3, mass=Param.ZERO, width=Param.ZERO, charge=2 / 3)
u_bar = u.anti()
t = Particle(pdg_code=6, name="t", antiname="t~", spin=2, color=3, mass=Param.MT, width=Param.WT, charge=2 / 3)
t_bar = t.anti()
