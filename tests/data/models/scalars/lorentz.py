from object_library import Lorentz, all_lorentz

SSS1 = Lorentz(name="SSS1", spins=[1, 1, 1], structure="1")
SSS2 = Lorentz(name="SSS2", spins=[1, 1, 1], structure="P(-1,2)*P(-1,3)")
SSS3 = Lorentz(name="SSS3", spins=[1, 1, 1], structure="P(-1,1)*P(-1,2)")
SSS4 = Lorentz(name="SSS4", spins=[1, 1, 1], structure="P(-1,1)*P(-1,3)")
SSSS1 = Lorentz(name="SSSS1", spins=[1, 1, 1, 1], structure="1")
SSSS2 = Lorentz(name="SSSS2", spins=[1, 1, 1, 1], structure="P(-1,1)*P(-1,2)*P(-2,3)*P(-2,4) + P(-1,1)*P(-1,3)*P(-2,2)*P(-2,4) + P(-1,1)*P(-1,4)*P(-2,2)*P(-2,3)")
SSSSS1 = Lorentz(name="SSSSS1", spins=[1, 1, 1, 1, 1], structure="1")
SSSSS2 = Lorentz(name="SSSSS2", spins=[1, 1, 1, 1, 1], structure="P(-1,4)*P(-1,5)")
SSSSSS1 = Lorentz(name="SSSSSS1", spins=[1, 1, 1, 1, 1, 1], structure="1")
SSSSSS2 = Lorentz(name="SSSSSS2", spins=[1, 1, 1, 1, 1, 1], structure="P(-1,3)*P(-1,6) + P(-1,4)*P(-1,5)")
VSS1 = Lorentz(name="VSS1", spins=[3, 1, 1], structure="P(1,2) - P(1,3)")
VVS1 = Lorentz(name="VVS1", spins=[3, 3, 1], structure="cmath.sqrt(2)*Metric(1,2) + P(1,2)*P(2,1)/(3000*cmath.sqrt(3))")
