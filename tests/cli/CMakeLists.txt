find_package(nlohmann_json REQUIRED)

feynjit_add_test(NAME cli
  SOURCES eval_test.cpp event_outputs_test.cpp madevent_test.cpp program.cpp refusals_test.cpp reports_test.cpp
  LIBRARIES nlohmann_json::nlohmann_json)
target_compile_definitions(test_cli PRIVATE FEYNJIT_PROGRAM_FOLDER="$<TARGET_FILE_DIR:feynjit>")
add_dependencies(test_cli feynjit feynjit_capi)
