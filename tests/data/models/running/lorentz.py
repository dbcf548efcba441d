from object_library import Lorentz, all_lorentz

FFFF = Lorentz(name="FFFF", spins=[2, 2, 2, 2], structure="Gamma(-1,2,1)*Gamma(-1,4,3)")
