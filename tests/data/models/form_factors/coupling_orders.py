from object_library import CouplingOrder, all_orders

QED = CouplingOrder(name="QED", expansion_order=99, hierarchy=1)
