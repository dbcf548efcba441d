from couplings import strong
from lorentz import FFV
from particles import g, t

Vertex("ttg", [t.anti(), t, g], ["T(3,2,1)"], [FFV], {(0, 0): strong})
