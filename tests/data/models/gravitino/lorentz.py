from object_library import Lorentz, all_lorentz

FFV1 = Lorentz(name="FFV1", spins=[2, 2, 3], structure="Gamma(3,2,1)")
FFS1 = Lorentz(name="FFS1", spins=[2, 2, 1], structure="ProjM(2,1)")
FFS2 = Lorentz(name="FFS2", spins=[2, 2, 1], structure="ProjP(2,1)")
VSS1 = Lorentz(name="VSS1", spins=[3, 1, 1], structure="P(1,2) - P(1,3)")
FRV1 = Lorentz(name="FRV1", spins=[2, 4, 3], structure="P(-1,3)*Gamma(-1,2,-2)*Gamma(3,-2,-3)*Gamma(2,-3,1) - P(-1,3)*Gamma(3,2,-2)*Gamma(-1,-2,-3)*Gamma(2,-3,1)")
FRS1 = Lorentz(name="FRS1", spins=[2, 4, 1], structure="P(-1,3)*Gamma(-1,2,-2)*Gamma(2,-2,-3)*ProjP(-3,1)")
RFS1 = Lorentz(name="RFS1", spins=[4, 2, 1], structure="P(-1,3)*ProjM(2,-2)*Gamma(1,-2,-3)*Gamma(-1,-3,1)")
