from object_library import Lorentz, all_lorentz

FFV1 = Lorentz(name="FFV1", spins=[2, 2, 3], structure="Gamma(3,2,1)")
FFV2 = Lorentz(name="FFV2", spins=[2, 2, 3], structure="Gamma(3,2,-1)*Gamma5(-1,1)")
FFV3 = Lorentz(name="FFV3", spins=[2, 2, 3], structure="Sigma(3,-1,2,1)*P(-1,3)")
FFV4 = Lorentz(name="FFV4", spins=[2, 2, 3], structure="Sigma(3,-1,2,-2)*Gamma5(-2,1)*P(-1,3)")
FFS1 = Lorentz(name="FFS1", spins=[2, 2, 1], structure="Identity(2,1)")
FFS2 = Lorentz(name="FFS2", spins=[2, 2, 1], structure="Gamma5(2,1)")
VVS1 = Lorentz(name="VVS1", spins=[3, 3, 1], structure="P(1,2)*P(2,1) - P(-1,1)*P(-1,2)*Metric(1,2)")
VVS2 = Lorentz(name="VVS2", spins=[3, 3, 1], structure="Epsilon(1,2,-1,-2)*P(-1,1)*P(-2,2)")
VVV1 = Lorentz(name="VVV1", spins=[3, 3, 3], structure="Epsilon(1,2,3,-1)*P(-1,1) - Epsilon(1,2,3,-1)*P(-1,2)")
