from object_library import Coupling, all_couplings

GC_1 = Coupling(name="GC_1", value="-G", order={"QCD": 1})
GC_2 = Coupling(name="GC_2", value="complex(0,1)*charge", order={"NEW": 1})
GC_3 = Coupling(name="GC_3", value="complex(0,1)*G", order={"QCD": 1})
GC_4 = Coupling(name="GC_4", value="complex(0,1)*cV/scale**2", order={"NEW": 2})
GC_5 = Coupling(name="GC_5", value="complex(0,1)*cS/scale**2", order={"NEW": 2})
GC_6 = Coupling(name="GC_6", value="complex(0,1)*cT/scale**2", order={"NEW": 2})
GC_7 = Coupling(name="GC_7", value="complex(0,1)*c1/scale**2", order={"NEW": 2})
GC_8 = Coupling(name="GC_8", value="complex(0,1)*c8/scale**2", order={"NEW": 2})
