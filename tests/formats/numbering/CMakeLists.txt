feynjit_add_test(NAME numbering SOURCES reading_test.cpp LIBRARIES feynjit_numbering)
