from object_library import Coupling, all_couplings

GC_1 = Coupling(name="GC_1", value="complex(0,1)*scale", order={"NEW": 1})
GC_2 = Coupling(name="GC_2", value="complex(0,1)", order={"NEW": 2})
