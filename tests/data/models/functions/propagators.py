from object_library import Propagator, all_propagators

unparticle = Propagator(name="unparticle", numerator="(-P(-1,id)**2/scale**2)**slope", denominator="P(-1,id)**2 + 1j*scale*cmath.sqrt(abs(P(-1,id)**2))")
