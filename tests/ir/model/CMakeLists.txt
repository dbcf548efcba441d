feynjit_add_test(NAME model
  SOURCES builtin_test.cpp evolution_test.cpp formula_test.cpp fortran_test.cpp
    input_names_test.cpp param_card_test.cpp restriction_test.cpp
    text_test.cpp ufo_test.cpp
  LIBRARIES feynjit_model)
