"""Colour sextets, the epsilon tensors and the symmetric d tensor. There is no four-gluon vertex."""

import parameters as Param
from object_library import Particle, all_particles

g = Particle(pdg_code=21, name="g", antiname="g", spin=3, color=8, mass=Param.ZERO, width=Param.ZERO, texname="g", antitexname="g", charge=0)
qa = Particle(pdg_code=9001, name="qa", antiname="qa~", spin=2, color=3, mass=Param.ZERO, width=Param.ZERO, texname="qa", antitexname="qa~", charge=0)
qa_bar = qa.anti()
qb = Particle(pdg_code=9002, name="qb", antiname="qb~", spin=2, color=3, mass=Param.Mqb, width=Param.Wqb, texname="qb", antitexname="qb~", charge=0)
qb_bar = qb.anti()
six = Particle(pdg_code=9003, name="six", antiname="six~", spin=1, color=6, mass=Param.Msix, width=Param.Wsix, texname="six", antitexname="six~", charge=0)
six_bar = six.anti()
tri = Particle(pdg_code=9004, name="tri", antiname="tri~", spin=1, color=3, mass=Param.Mtri, width=Param.Wtri, texname="tri", antitexname="tri~", charge=0)
tri_bar = tri.anti()
oct = Particle(pdg_code=9005, name="oct", antiname="oct", spin=1, color=8, mass=Param.Moct, width=Param.Woct, texname="oct", antitexname="oct", charge=0)
