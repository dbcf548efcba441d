from object_library import Lorentz, all_lorentz

import form_factors as ForFac

FFV1 = Lorentz(name="FFV1", spins=[2, 2, 3], structure="Gamma(3,2,1)")
FFV2 = Lorentz(name="FFV2", spins=[2, 2, 3], structure="Gamma(3,2,-1)*ProjM(-1,1)")
FFV3 = Lorentz(name="FFV3", spins=[2, 2, 3], structure="FDirac*Gamma(3,2,1)", formfactors=[ForFac.FDirac])
FFV4 = Lorentz(name="FFV4", spins=[2, 2, 3], structure="FPauli*(P(-1,3)*Gamma(-1,2,-2)*Gamma(3,-2,1) - P(-1,3)*Gamma(3,2,-2)*Gamma(-1,-2,1))", formfactors=[ForFac.FPauli])
VVS1 = Lorentz(name="VVS1", spins=[3, 3, 1], structure="FGauss*Metric(1,2)", formfactors=[ForFac.FGauss])
VVS2 = Lorentz(name="VVS2", spins=[3, 3, 1], structure="FRes*FRoot*(P(1,2)*P(2,1) - P(-1,1)*P(-1,2)*Metric(1,2))", formfactors=[ForFac.FRes, ForFac.FRoot])
