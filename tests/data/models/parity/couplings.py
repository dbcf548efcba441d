from object_library import Coupling, all_couplings

GC_1 = Coupling(name="GC_1", value="complex(0,1)*charge", order={"NEW": 1})
GC_2 = Coupling(name="GC_2", value="complex(0,1)*axial", order={"NEW": 1})
GC_3 = Coupling(name="GC_3", value="magnetic/scale", order={"NEW": 1})
GC_4 = Coupling(name="GC_4", value="complex(0,1)*electric/scale", order={"NEW": 1})
GC_5 = Coupling(name="GC_5", value="complex(0,1)*yEven", order={"NEW": 1})
GC_6 = Coupling(name="GC_6", value="yOdd", order={"NEW": 1})
GC_7 = Coupling(name="GC_7", value="complex(0,1)*cEven/scale", order={"NEW": 1})
GC_8 = Coupling(name="GC_8", value="complex(0,1)*cOdd/scale", order={"NEW": 1})
GC_9 = Coupling(name="GC_9", value="cTriple", order={"NEW": 1})
