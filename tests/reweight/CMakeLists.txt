feynjit_add_test(NAME reweight
  SOURCES banner_test.cpp event_file_test.cpp kinematics_test.cpp reweight_card_test.cpp reweight_test.cpp
    ../cli/program.cpp
  LIBRARIES feynjit_reweight)
target_compile_definitions(test_reweight PRIVATE FEYNJIT_PROGRAM_FOLDER="$<TARGET_FILE_DIR:feynjit>")
add_dependencies(test_reweight feynjit)
