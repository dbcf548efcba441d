"""Four-fermion vertices: both pairings, identical fermions, colour singlet and octet forms."""

import parameters as Param
from object_library import Particle, all_particles

g = Particle(pdg_code=21, name="g", antiname="g", spin=3, color=8, mass=Param.ZERO, width=Param.ZERO, texname="g", antitexname="g", charge=0)
la = Particle(pdg_code=9001, name="la", antiname="la~", spin=2, color=1, mass=Param.Mla, width=Param.ZERO, texname="la", antitexname="la~", charge=0)
la_bar = la.anti()
lb = Particle(pdg_code=9002, name="lb", antiname="lb~", spin=2, color=1, mass=Param.Mlb, width=Param.Wlb, texname="lb", antitexname="lb~", charge=0)
lb_bar = lb.anti()
qa = Particle(pdg_code=9003, name="qa", antiname="qa~", spin=2, color=3, mass=Param.ZERO, width=Param.ZERO, texname="qa", antitexname="qa~", charge=0)
qa_bar = qa.anti()
qb = Particle(pdg_code=9004, name="qb", antiname="qb~", spin=2, color=3, mass=Param.Mqb, width=Param.Wqb, texname="qb", antitexname="qb~", charge=0)
qb_bar = qb.anti()
av = Particle(pdg_code=9005, name="av", antiname="av", spin=3, color=1, mass=Param.ZERO, width=Param.ZERO, texname="av", antitexname="av", charge=0)
