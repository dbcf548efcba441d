from object_library import Lorentz, all_lorentz

VVV = Lorentz(name="VVV", spins=[3, 3, 3], structure="Metric(1,2)*(P(3,1) - P(3,2)) + Metric(2,3)*(P(1,2) - P(1,3)) + Metric(1,3)*(P(2,3) - P(2,1))")
VVVV1 = Lorentz(name="VVVV1", spins=[3, 3, 3, 3], structure="Metric(1,4)*Metric(2,3) - Metric(1,3)*Metric(2,4)")
VVVV2 = Lorentz(name="VVVV2", spins=[3, 3, 3, 3], structure="Metric(1,4)*Metric(2,3) - Metric(1,2)*Metric(3,4)")
VVVV3 = Lorentz(name="VVVV3", spins=[3, 3, 3, 3], structure="Metric(1,3)*Metric(2,4) - Metric(1,2)*Metric(3,4)")
FFV = Lorentz(name="FFV", spins=[2, 2, 3], structure="Gamma(3,2,1)")
FFV_right = Lorentz(name="FFV_right", spins=[2, 2, 3], structure="P(-1,3)*(Gamma(-1,2,-2)*Gamma(3,-2,-3) - Gamma(3,2,-2)*Gamma(-1,-2,-3))*ProjP(-3,1)")
FFV_left = Lorentz(name="FFV_left", spins=[2, 2, 3], structure="P(-1,3)*(Gamma(-1,2,-2)*Gamma(3,-2,-3) - Gamma(3,2,-2)*Gamma(-1,-2,-3))*ProjM(-3,1)")
FFVV_right = Lorentz(name="FFVV_right", spins=[2, 2, 3, 3], structure="(Gamma(3,2,-2)*Gamma(4,-2,-3) - Gamma(4,2,-2)*Gamma(3,-2,-3))*ProjP(-3,1)")
FFVV_left = Lorentz(name="FFVV_left", spins=[2, 2, 3, 3], structure="(Gamma(3,2,-2)*Gamma(4,-2,-3) - Gamma(4,2,-2)*Gamma(3,-2,-3))*ProjM(-3,1)")
FFFF_right = Lorentz(name="FFFF_right", spins=[2, 2, 2, 2], structure="Gamma(-1,2,-2)*ProjP(-2,1)*Gamma(-1,4,-3)*ProjP(-3,3)")
FFFF_left = Lorentz(name="FFFF_left", spins=[2, 2, 2, 2], structure="Gamma(-1,2,-2)*ProjM(-2,1)*Gamma(-1,4,-3)*ProjM(-3,3)")
