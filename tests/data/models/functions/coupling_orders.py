from object_library import CouplingOrder, all_orders

NEW = CouplingOrder(name="NEW", expansion_order=99, hierarchy=1)
