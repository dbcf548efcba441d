"""A scalar, a vector and a fermion, each with a propagator of its own."""

import parameters as Param
import propagators as Prop
from object_library import Particle, all_particles

psi = Particle(pdg_code=9001, name="psi", antiname="psi~", spin=2, color=1, mass=Param.Mpsi, width=Param.ZERO, texname="psi", antitexname="psi~", charge=0)
psi_bar = psi.anti()
phi = Particle(pdg_code=9002, name="phi", antiname="phi", spin=1, color=1, mass=Param.Mphi, width=Param.Wphi, texname="phi", antitexname="phi", charge=0, propagator=Prop.RunningWidth)
rho = Particle(pdg_code=9003, name="rho", antiname="rho", spin=3, color=1, mass=Param.Mrho, width=Param.Wrho, texname="rho", antitexname="rho", charge=0, propagator=Prop.PartlyLongitudinal)
chi = Particle(pdg_code=9004, name="chi", antiname="chi~", spin=2, color=1, mass=Param.Mchi, width=Param.Wchi, texname="chi", antitexname="chi~", charge=0, propagator=Prop.ScaledMass)
chi_bar = chi.anti()
eta = Particle(pdg_code=9005, name="eta", antiname="eta", spin=1, color=1, mass=Param.Meta, width=Param.ZERO, texname="eta", antitexname="eta", charge=0)
av = Particle(pdg_code=9006, name="av", antiname="av", spin=3, color=1, mass=Param.ZERO, width=Param.ZERO, texname="av", antitexname="av", charge=0)
