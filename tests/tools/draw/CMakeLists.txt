feynjit_add_test(NAME draw
  SOURCES draw_test.cpp
  LIBRARIES feynjit_test_program feynjit_draw)
