feynjit_add_test(NAME ranks SOURCES ranks_test.cpp LIBRARIES feynjit_ranks)
