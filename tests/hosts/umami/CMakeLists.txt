feynjit_add_test(NAME umami
  SOURCES umami_test.cpp
  LIBRARIES feynjit_test_program feynjit_stamp feynjit_numbering)
