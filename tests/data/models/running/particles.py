"""Two quarks with a colour singlet and a colour octet contact interaction, which mix as they run."""

import parameters as Param
from object_library import Particle, all_particles

q = Particle(pdg_code=9001, name="q", antiname="q~", spin=2, color=3, mass=Param.ZERO, width=Param.ZERO, texname="q", antitexname="q~", charge=0)
q_bar = q.anti()
t = Particle(pdg_code=6, name="t", antiname="t~", spin=2, color=3, mass=Param.MT, width=Param.ZERO, texname="t", antitexname="t~", charge=0)
t_bar = t.anti()
