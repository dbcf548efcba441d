from object_library import Coupling, all_couplings

GC_1 = Coupling(name="GC_1", value="-ee*complex(0,1)", order={"QED": 1})
GC_2 = Coupling(name="GC_2", value="0.7*ee*complex(0,1)", order={"QED": 1})
GC_3 = Coupling(name="GC_3", value="ee*kap*complex(0,1)/(4.*MMU)", order={"QED": 1})
GC_4 = Coupling(name="GC_4", value="2*ee*MZ*complex(0,1)", order={"QED": 1})
GC_5 = Coupling(name="GC_5", value="ee*complex(0,1)/Lam", order={"QED": 1})
