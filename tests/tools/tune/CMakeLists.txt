feynjit_add_test(NAME tune SOURCES tune_test.cpp LIBRARIES feynjit_tune feynjit_test_cases)
