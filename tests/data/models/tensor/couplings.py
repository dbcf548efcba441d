from object_library import Coupling, all_couplings

GC_1 = Coupling(name="GC_1", value="complex(0,1)*2/scale", order={"NEW": 1})
GC_2 = Coupling(name="GC_2", value="complex(0,1)*Mphi**2/scale", order={"NEW": 1})
GC_3 = Coupling(name="GC_3", value="complex(0,1)*0.5/scale", order={"NEW": 1})
GC_4 = Coupling(name="GC_4", value="complex(0,1)*Mpsi/scale", order={"NEW": 1})
GC_5 = Coupling(name="GC_5", value="complex(0,1)*Mrho**2/scale", order={"NEW": 1})
GC_6 = Coupling(name="GC_6", value="-complex(0,1)*0.5/scale", order={"NEW": 1})
GC_7 = Coupling(name="GC_7", value="complex(0,1)*Mten**2/scale", order={"NEW": 1})
GC_8 = Coupling(name="GC_8", value="complex(0,1)*yukawa", order={"NEW": 1})
GC_9 = Coupling(name="GC_9", value="complex(0,1)*charge", order={"NEW": 1})
