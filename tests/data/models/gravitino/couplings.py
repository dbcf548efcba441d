from object_library import Coupling, all_couplings

GC_1 = Coupling(name="GC_1", value="-ee*complex(0,1)", order={"QED": 1})
GC_2 = Coupling(name="GC_2", value="ee*complex(0,1)", order={"QED": 1})
GC_3 = Coupling(name="GC_3", value="ee*complex(0,1)*cmath.sqrt(2)", order={"QED": 1})
GC_4 = Coupling(name="GC_4", value="complex(0,1)/(4.*Mpl)", order={"NP": 1})
GC_5 = Coupling(name="GC_5", value="complex(0,1)/(Mpl*cmath.sqrt(2))", order={"NP": 1})
GC_6 = Coupling(name="GC_6", value="-complex(0,1)/(Mpl*cmath.sqrt(2))", order={"NP": 1})
