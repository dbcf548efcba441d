feynjit_add_test(NAME ir SOURCES algebra_test.cpp colour_sum_test.cpp diagrams_test.cpp LIBRARIES feynjit_ir)
