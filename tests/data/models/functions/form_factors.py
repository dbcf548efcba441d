from object_library import FormFactor, all_form_factors

X = FormFactor(name="X", type="real", value="(P(-1,1) + P(-1,2))**2/scale**2")
Y = FormFactor(name="Y", type="real", value="(P(-1,1) + P(-1,3))*(P(-1,1) + P(-1,3))/scale**2")
Loop = FormFactor(name="Loop", type="complex", value="triangle(X/4)")
Wave = FormFactor(name="Wave", type="complex", value="cmath.exp(complex(slope*Y, X))*cmath.cos(Y)")
