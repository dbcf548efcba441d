from object_library import FormFactor, all_form_factors

FDirac = FormFactor(name="FDirac", type="real", value="1/(1 + (P(-1,1)*P(-1,2))**2/Lam**4)")
FPauli = FormFactor(name="FPauli", type="real", value="Lam**2/(3*Lam**2 + P(-1,1)*P(-1,2) + 2*P(-2,3)*P(-2,3))")
FGauss = FormFactor(name="FGauss", type="real", value="cmath.exp(-P(-1,1)*P(-1,2)/Lam**2)")
FRes = FormFactor(name="FRes", type="complex", value="Mres**2/(Mres**2 - P(-1,2)*P(-1,2) - complex(0,1)*Mres*Wres)")
FRoot = FormFactor(name="FRoot", type="real", value="cmath.sqrt(1 + (P(-1,1)*P(-1,3))**2/Lam**4)")
