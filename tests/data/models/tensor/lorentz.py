from object_library import Lorentz, all_lorentz

SST1 = Lorentz(name="SST1", spins=[1, 1, 5], structure="P(1003,1)*P(2003,2) + P(1003,2)*P(2003,1)")
SST2 = Lorentz(name="SST2", spins=[1, 1, 5], structure="Metric(1003,2003)")
FFT1 = Lorentz(name="FFT1", spins=[2, 2, 5], structure="(P(1003,1) - P(1003,2))*Gamma(2003,2,1) + (P(2003,1) - P(2003,2))*Gamma(1003,2,1)")
FFT2 = Lorentz(name="FFT2", spins=[2, 2, 5], structure="Metric(1003,2003)*Identity(2,1)")
VVT1 = Lorentz(name="VVT1", spins=[3, 3, 5], structure="Metric(1,1003)*Metric(2,2003) + Metric(1,2003)*Metric(2,1003)")
VVT2 = Lorentz(name="VVT2", spins=[3, 3, 5], structure="Metric(1,2)*(P(1003,1)*P(2003,2) + P(1003,2)*P(2003,1))")
STT1 = Lorentz(name="STT1", spins=[1, 5, 5], structure="Metric(1002,1003)*Metric(2002,2003) + Metric(1002,2003)*Metric(2002,1003)")
FFS1 = Lorentz(name="FFS1", spins=[2, 2, 1], structure="Identity(2,1)")
FFV1 = Lorentz(name="FFV1", spins=[2, 2, 3], structure="Gamma(3,2,1)")
