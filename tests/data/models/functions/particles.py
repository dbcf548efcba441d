"""Scalars whose vertex and propagator hold every kind of function of momenta."""

import parameters as Param
import propagators as Prop
from object_library import Particle, all_particles

phi = Particle(pdg_code=9001, name="phi", antiname="phi~", spin=1, color=1, mass=Param.Mphi, width=Param.ZERO, texname="phi", antitexname="phi~", charge=0)
phi_bar = phi.anti()
chi = Particle(pdg_code=9002, name="chi", antiname="chi~", spin=1, color=1, mass=Param.Mchi, width=Param.ZERO, texname="chi", antitexname="chi~", charge=0)
chi_bar = chi.anti()
stuff = Particle(pdg_code=9003, name="stuff", antiname="stuff", spin=1, color=1, mass=Param.ZERO, width=Param.ZERO, texname="U", antitexname="U", charge=0, propagator=Prop.unparticle)
