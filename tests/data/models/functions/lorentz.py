from object_library import Lorentz, all_lorentz

SSS = Lorentz(name="SSS", spins=[1, 1, 1], structure="1")
SSSS = Lorentz(name="SSSS", spins=[1, 1, 1, 1], structure="Loop + Wave + cmath.log(Y)*(1 + X)**(-1.5) + Mass(3)/cmath.sqrt(P(-1,1)*P(-1,2))")
