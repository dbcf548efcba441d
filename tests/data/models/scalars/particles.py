"""Scalars with derivative couplings, complex couplings, and vertices of up to six legs."""

import parameters as Param
from object_library import Particle, all_particles

phi = Particle(pdg_code=9001, name="phi", antiname="phi", spin=1, color=1, mass=Param.Mphi, width=Param.Wphi, texname="phi", antitexname="phi", charge=0)
chi = Particle(pdg_code=9002, name="chi", antiname="chi~", spin=1, color=1, mass=Param.Mchi, width=Param.Wchi, texname="chi", antitexname="chi~", charge=0)
chi_bar = chi.anti()
eta = Particle(pdg_code=9003, name="eta", antiname="eta~", spin=1, color=1, mass=Param.Meta, width=Param.Weta, texname="eta", antitexname="eta~", charge=0)
eta_bar = eta.anti()
rho = Particle(pdg_code=9004, name="rho", antiname="rho", spin=3, color=1, mass=Param.Mrho, width=Param.Wrho, texname="rho", antitexname="rho", charge=0)
