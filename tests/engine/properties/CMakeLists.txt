feynjit_add_test(NAME properties
  SOURCES kinds_test.cpp passes_test.cpp pitfalls_test.cpp plain_sum.cpp properties_test.cpp random_model.cpp tensor.cpp
  LIBRARIES feynjit_check feynjit_test_cases)
