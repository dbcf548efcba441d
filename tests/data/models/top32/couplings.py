from object_library import Coupling, all_couplings

GC_1 = Coupling(name="GC_1", value="-ee*complex(0,1)", order={"QED": 1})
GC_2 = Coupling(name="GC_2", value="(2*ee*complex(0,1))/3.", order={"QED": 1})
GC_3 = Coupling(name="GC_3", value="complex(0,1)*G", order={"QCD": 1})
GC_4 = Coupling(name="GC_4", value="-G", order={"QCD": 1})
GC_5 = Coupling(name="GC_5", value="-complex(0,1)*G", order={"QCD": 1})
GC_6 = Coupling(name="GC_6", value="(-2*ee*complex(0,1))/3.", order={"QED": 1})
GC_7 = Coupling(name="GC_7", value="cL/Lam", order={"NP": 1})
GC_8 = Coupling(name="GC_8", value="cR/Lam", order={"NP": 1})
