from object_library import Lorentz, all_lorentz

VVV1 = Lorentz(name="VVV1", spins=[3, 3, 3], structure="P(3,1)*Metric(1,2) - P(3,2)*Metric(1,2) - P(2,1)*Metric(1,3) + P(2,3)*Metric(1,3) + P(1,2)*Metric(2,3) - P(1,3)*Metric(2,3)")
FFV1 = Lorentz(name="FFV1", spins=[2, 2, 3], structure="Gamma(3,2,1)")
FFFF1 = Lorentz(name="FFFF1", spins=[2, 2, 2, 2], structure="Gamma(-1,2,-2)*ProjM(-2,1)*Gamma(-1,4,-3)*ProjP(-3,3)")
FFFF2 = Lorentz(name="FFFF2", spins=[2, 2, 2, 2], structure="ProjM(4,1)*ProjM(2,3) + ProjP(4,1)*ProjP(2,3)")
FFFF3 = Lorentz(name="FFFF3", spins=[2, 2, 2, 2], structure="Gamma(-1,2,-3)*Gamma(-2,-3,1)*Gamma(-1,4,-4)*Gamma(-2,-4,3)")
FFFF4 = Lorentz(name="FFFF4", spins=[2, 2, 2, 2], structure="Gamma(-1,2,-2)*ProjM(-2,1)*Gamma(-1,4,-3)*ProjM(-3,3)")
FFFF5 = Lorentz(name="FFFF5", spins=[2, 2, 2, 2], structure="Gamma(-1,4,-2)*ProjM(-2,1)*Gamma(-1,2,-3)*ProjM(-3,3)")
FFFF6 = Lorentz(name="FFFF6", spins=[2, 2, 2, 2], structure="Identity(2,1)*Identity(4,3)")
FFFF7 = Lorentz(name="FFFF7", spins=[2, 2, 2, 2], structure="Identity(4,1)*Identity(2,3)")
FFFF8 = Lorentz(name="FFFF8", spins=[2, 2, 2, 2], structure="Gamma(-1,4,-2)*ProjP(-2,1)*Gamma(-1,2,-3)*ProjP(-3,3)")
FFFF9 = Lorentz(name="FFFF9", spins=[2, 2, 2, 2], structure="Gamma(-1,2,-2)*ProjP(-2,1)*Gamma(-1,4,-3)*ProjP(-3,3)")
