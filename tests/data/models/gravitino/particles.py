from __future__ import division

import parameters as Param
from object_library import Particle, all_particles

a = Particle(pdg_code=22, name="a", antiname="a", spin=3, color=1, mass=Param.ZERO, width=Param.ZERO, texname="a", antitexname="a", charge=0)
em = Particle(pdg_code=11, name="e-", antiname="e+", spin=2, color=1, mass=Param.ZERO, width=Param.ZERO, texname="e-", antitexname="e+", charge=-1)
ep = em.anti()
erm = Particle(pdg_code=2000011, name="er-", antiname="er+", spin=1, color=1, mass=Param.Mer, width=Param.Wer, texname="er-", antitexname="er+", charge=-1)
erp = erm.anti()
n1 = Particle(pdg_code=1000022, name="n1", antiname="n1", spin=2, color=1, mass=Param.Mn1, width=Param.Wn1, texname="n1", antitexname="n1", charge=0)
grv = Particle(pdg_code=1000039, name="grv", antiname="grv", spin=4, color=1, mass=Param.Mgrv, width=Param.ZERO, texname="grv", antitexname="grv", charge=0)
