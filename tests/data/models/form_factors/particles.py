from __future__ import division

import parameters as Param
from object_library import Particle, all_particles

a = Particle(pdg_code=22, name="a", antiname="a", spin=3, color=1, mass=Param.ZERO, width=Param.ZERO, texname="a", antitexname="a", charge=0)
em = Particle(pdg_code=11, name="e-", antiname="e+", spin=2, color=1, mass=Param.ZERO, width=Param.ZERO, texname="e-", antitexname="e+", charge=-1)
ep = em.anti()
mum = Particle(pdg_code=13, name="mu-", antiname="mu+", spin=2, color=1, mass=Param.MMU, width=Param.ZERO, texname="mu-", antitexname="mu+", charge=-1)
mup = mum.anti()
z = Particle(pdg_code=23, name="z", antiname="z", spin=3, color=1, mass=Param.MZ, width=Param.WZ, texname="z", antitexname="z", charge=0)
h = Particle(pdg_code=25, name="h", antiname="h", spin=1, color=1, mass=Param.MH, width=Param.WH, texname="h", antitexname="h", charge=0)
