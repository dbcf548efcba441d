from object_library import Coupling, all_couplings

GC_1 = Coupling(name="GC_1", value="complex(0,1)*c1/1000**2", order={"NEW": 1})
GC_2 = Coupling(name="GC_2", value="complex(0,1)*c8/1000**2", order={"NEW": 1})
