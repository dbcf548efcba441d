feynjit_add_test(NAME draw
  SOURCES draw_test.cpp ../cli/program.cpp
  LIBRARIES feynjit_draw)
target_compile_definitions(test_draw PRIVATE FEYNJIT_PROGRAM_FOLDER="$<TARGET_FILE_DIR:feynjit>")
add_dependencies(test_draw feynjit)
