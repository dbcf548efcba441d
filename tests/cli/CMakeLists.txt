find_package(nlohmann_json REQUIRED)

# Runs the command, for all the suites that do.
feynjit_add_library(feynjit_test_program SOURCES program.cpp LIBRARIES feynjit_test_support)
target_compile_definitions(feynjit_test_program PUBLIC FEYNJIT_PROGRAM_FOLDER="$<TARGET_FILE_DIR:feynjit>")
add_dependencies(feynjit_test_program feynjit feynjit_capi)

feynjit_add_test(NAME cli
  SOURCES eval_test.cpp event_outputs_test.cpp madevent_test.cpp refusals_test.cpp reports_test.cpp widths_test.cpp
  LIBRARIES feynjit_test_program nlohmann_json::nlohmann_json)
