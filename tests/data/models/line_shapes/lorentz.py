from object_library import Lorentz, all_lorentz

FFS1 = Lorentz(name="FFS1", spins=[2, 2, 1], structure="Identity(2,1)")
FFV1 = Lorentz(name="FFV1", spins=[2, 2, 3], structure="Gamma(3,2,-1)*ProjM(-1,1)")
FFV2 = Lorentz(name="FFV2", spins=[2, 2, 3], structure="Gamma(3,2,1)")
FFS2 = Lorentz(name="FFS2", spins=[2, 2, 1], structure="ProjM(2,1)")
FFS3 = Lorentz(name="FFS3", spins=[2, 2, 1], structure="ProjP(2,1)")
