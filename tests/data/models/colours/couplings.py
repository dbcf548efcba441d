from object_library import Coupling, all_couplings

GC_1 = Coupling(name="GC_1", value="-G", order={"QCD": 1})
GC_2 = Coupling(name="GC_2", value="complex(0,1)*G", order={"QCD": 1})
GC_3 = Coupling(name="GC_3", value="-complex(0,1)*G", order={"QCD": 1})
GC_4 = Coupling(name="GC_4", value="complex(0,1)*G**2", order={"QCD": 2})
GC_5 = Coupling(name="GC_5", value="complex(0,1)*ySix", order={"NEW": 1})
GC_6 = Coupling(name="GC_6", value="complex(0,1)*yTri", order={"NEW": 1})
GC_7 = Coupling(name="GC_7", value="G", order={"QCD": 1})
GC_8 = Coupling(name="GC_8", value="complex(0,1)*mu", order={"NEW": 1})
GC_9 = Coupling(name="GC_9", value="complex(0,1)*G**2/scale", order={"QCD": 1})
GC_10 = Coupling(name="GC_10", value="complex(0,1)*yOct", order={"NEW": 1})
