from __future__ import division

import parameters as Param
from object_library import Particle, all_particles

a = Particle(pdg_code=22, name="a", antiname="a", spin=3, color=1, mass=Param.ZERO, width=Param.ZERO, texname="a", antitexname="a", charge=0)
g = Particle(pdg_code=21, name="g", antiname="g", spin=3, color=8, mass=Param.ZERO, width=Param.ZERO, texname="g", antitexname="g", charge=0)
em = Particle(pdg_code=11, name="e-", antiname="e+", spin=2, color=1, mass=Param.ZERO, width=Param.ZERO, texname="e-", antitexname="e+", charge=-1)
ep = em.anti()
t = Particle(pdg_code=6, name="t", antiname="t~", spin=2, color=3, mass=Param.MT, width=Param.WT, texname="t", antitexname="t~", charge=2 / 3)
tbar = t.anti()
t32 = Particle(pdg_code=4000006, name="t32", antiname="t32~", spin=4, color=3, mass=Param.MT32, width=Param.WT32, texname="t32", antitexname="t32~", charge=2 / 3)
t32bar = t32.anti()
