from object_library import Lorentz, all_lorentz

FFV1 = Lorentz(name="FFV1", spins=[2, 2, 3], structure="Gamma(3,2,1)")
VVV1 = Lorentz(name="VVV1", spins=[3, 3, 3], structure="P(3,1)*Metric(1,2) - P(3,2)*Metric(1,2) - P(2,1)*Metric(1,3) + P(2,3)*Metric(1,3) + P(1,2)*Metric(2,3) - P(1,3)*Metric(2,3)")
RRV1 = Lorentz(name="RRV1", spins=[4, 4, 3], structure="Gamma(2,2,-1)*Gamma(3,-1,-2)*Gamma(1,-2,1) - Metric(2,3)*Gamma(1,2,1) - Metric(1,3)*Gamma(2,2,1) + Metric(1,2)*Gamma(3,2,1)")
FRV1 = Lorentz(name="FRV1", spins=[2, 4, 3], structure="P(2,3)*Gamma(3,2,-1)*ProjM(-1,1) - Metric(2,3)*P(-2,3)*Gamma(-2,2,-1)*ProjM(-1,1)")
FRV2 = Lorentz(name="FRV2", spins=[2, 4, 3], structure="P(2,3)*Gamma(3,2,-1)*ProjP(-1,1) - Metric(2,3)*P(-2,3)*Gamma(-2,2,-1)*ProjP(-1,1)")
RFV1 = Lorentz(name="RFV1", spins=[4, 2, 3], structure="P(1,3)*Gamma(3,2,-1)*ProjM(-1,1) - Metric(1,3)*P(-2,3)*Gamma(-2,2,-1)*ProjM(-1,1)")
RFV2 = Lorentz(name="RFV2", spins=[4, 2, 3], structure="P(1,3)*Gamma(3,2,-1)*ProjP(-1,1) - Metric(1,3)*P(-2,3)*Gamma(-2,2,-1)*ProjP(-1,1)")
