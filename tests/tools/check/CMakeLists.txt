feynjit_add_test(NAME check SOURCES check_test.cpp LIBRARIES feynjit_check feynjit_test_cases)
