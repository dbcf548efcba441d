"""Majorana fermions (n2 has a negative mass, go is an octet) and vertices with clashing arrows."""

import parameters as Param
from object_library import Particle, all_particles

g = Particle(pdg_code=21, name="g", antiname="g", spin=3, color=8, mass=Param.ZERO, width=Param.ZERO, texname="g", antitexname="g", charge=0)
lep = Particle(pdg_code=9001, name="lep", antiname="lep~", spin=2, color=1, mass=Param.Mlep, width=Param.ZERO, texname="lep", antitexname="lep~", charge=0)
lep_bar = lep.anti()
kap = Particle(pdg_code=9002, name="kap", antiname="kap~", spin=2, color=1, mass=Param.Mkap, width=Param.Wkap, texname="kap", antitexname="kap~", charge=0)
kap_bar = kap.anti()
n1 = Particle(pdg_code=9003, name="n1", antiname="n1", spin=2, color=1, mass=Param.Mn1, width=Param.Wn1, texname="n1", antitexname="n1", charge=0)
n2 = Particle(pdg_code=9004, name="n2", antiname="n2", spin=2, color=1, mass=Param.Mn2, width=Param.Wn2, texname="n2", antitexname="n2", charge=0)
go = Particle(pdg_code=9005, name="go", antiname="go", spin=2, color=8, mass=Param.Mgo, width=Param.Wgo, texname="go", antitexname="go", charge=0)
qk = Particle(pdg_code=9006, name="qk", antiname="qk~", spin=2, color=3, mass=Param.Mqk, width=Param.ZERO, texname="qk", antitexname="qk~", charge=0)
qk_bar = qk.anti()
sq = Particle(pdg_code=9007, name="sq", antiname="sq~", spin=1, color=3, mass=Param.Msq, width=Param.Wsq, texname="sq", antitexname="sq~", charge=0)
sq_bar = sq.anti()
wv = Particle(pdg_code=9008, name="wv", antiname="wv~", spin=3, color=1, mass=Param.Mwv, width=Param.Wwv, texname="wv", antitexname="wv~", charge=0)
wv_bar = wv.anti()
zv = Particle(pdg_code=9009, name="zv", antiname="zv", spin=3, color=1, mass=Param.Mzv, width=Param.Wzv, texname="zv", antitexname="zv", charge=0)
av = Particle(pdg_code=9010, name="av", antiname="av", spin=3, color=1, mass=Param.ZERO, width=Param.ZERO, texname="av", antitexname="av", charge=0)
dd = Particle(pdg_code=9011, name="dd", antiname="dd~", spin=1, color=1, mass=Param.Mdd, width=Param.Wdd, texname="dd", antitexname="dd~", charge=0)
dd_bar = dd.anti()
sl = Particle(pdg_code=9012, name="sl", antiname="sl~", spin=1, color=1, mass=Param.Msl, width=Param.Wsl, texname="sl", antitexname="sl~", charge=0)
sl_bar = sl.anti()
xv = Particle(pdg_code=9013, name="xv", antiname="xv~", spin=3, color=1, mass=Param.Mxv, width=Param.Wxv, texname="xv", antitexname="xv~", charge=0)
xv_bar = xv.anti()
