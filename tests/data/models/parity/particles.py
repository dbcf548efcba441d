"""The Levi-Civita tensor, Gamma5 and Sigma beside parity-even terms, so that each sign shows."""

import parameters as Param
from object_library import Particle, all_particles

psi = Particle(pdg_code=9001, name="psi", antiname="psi~", spin=2, color=1, mass=Param.Mpsi, width=Param.Wpsi, texname="psi", antitexname="psi~", charge=0)
psi_bar = psi.anti()
phi = Particle(pdg_code=9002, name="phi", antiname="phi", spin=1, color=1, mass=Param.Mphi, width=Param.Wphi, texname="phi", antitexname="phi", charge=0)
av = Particle(pdg_code=9003, name="av", antiname="av", spin=3, color=1, mass=Param.ZERO, width=Param.ZERO, texname="av", antitexname="av", charge=0)
rho = Particle(pdg_code=9004, name="rho", antiname="rho", spin=3, color=1, mass=Param.Mrho, width=Param.Wrho, texname="rho", antitexname="rho", charge=0)
