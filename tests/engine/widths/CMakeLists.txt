feynjit_add_test(NAME widths SOURCES widths_test.cpp LIBRARIES feynjit_engine)
