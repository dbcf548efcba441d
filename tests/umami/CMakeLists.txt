feynjit_add_test(NAME umami
  SOURCES umami_test.cpp ../cli/program.cpp
  LIBRARIES feynjit_stamp feynjit_numbering)
target_compile_definitions(test_umami PRIVATE FEYNJIT_PROGRAM_FOLDER="$<TARGET_FILE_DIR:feynjit>")
add_dependencies(test_umami feynjit)
