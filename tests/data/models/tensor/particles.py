"""A massive spin-2 field coupled to a scalar, a fermion and a vector."""

import parameters as Param
from object_library import Particle, all_particles

ten = Particle(pdg_code=9001, name="ten", antiname="ten", spin=5, color=1, mass=Param.Mten, width=Param.Wten, texname="ten", antitexname="ten", charge=0)
phi = Particle(pdg_code=9002, name="phi", antiname="phi", spin=1, color=1, mass=Param.Mphi, width=Param.Wphi, texname="phi", antitexname="phi", charge=0)
psi = Particle(pdg_code=9003, name="psi", antiname="psi~", spin=2, color=1, mass=Param.Mpsi, width=Param.ZERO, texname="psi", antitexname="psi~", charge=0)
psi_bar = psi.anti()
rho = Particle(pdg_code=9004, name="rho", antiname="rho", spin=3, color=1, mass=Param.Mrho, width=Param.Wrho, texname="rho", antitexname="rho", charge=0)
