feynjit_add_test(NAME fuzz
  SOURCES readers.cpp replay_test.cpp requests.cpp stored.cpp
  LIBRARIES feynjit_numbering feynjit_reweight feynjit_server feynjit_stamped)

# Set by tests/fuzz/run, which instruments the whole build folder.
if(NOT FEYNJIT_FUZZER)
  return()
endif()

# Makes bin/fuzz_<target> for each of TARGETS. FILES are named one by one, as their libraries would bring the
# whole engine, which is slow to build so.
function(feynjit_add_fuzzers name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "TARGETS;FILES;LIBRARIES")
  list(TRANSFORM arg_FILES REPLACE .+ ${PROJECT_SOURCE_DIR}/\\0.cpp)
  feynjit_add_library(${name} SOURCES ${arg_FILES} LIBRARIES ${arg_LIBRARIES})
  foreach(target IN LISTS arg_TARGETS)
    add_executable(fuzz_${target} fuzzer.cpp)
    target_compile_definitions(fuzz_${target} PRIVATE FUZZ_TARGET=${target})
    target_link_libraries(fuzz_${target} PRIVATE ${name})
    target_link_options(fuzz_${target} PRIVATE -fsanitize=fuzzer)
  endforeach()
endfunction()

find_package(nlohmann_json REQUIRED)

feynjit_add_fuzzers(fuzzed_readers
  TARGETS cards events model numbering
  FILES
    ir/algebra/colour ir/algebra/lorentz ir/algebra/number ir/algebra/tensor_sum ir/algebra/vertex_colour
    ir/algebra/wiring ir/support/thread_pool service/formats/lhe/event service/formats/lhe/header
    service/formats/lhe/markup service/formats/lhe/reader service/formats/lhe/weights service/tools/reweight/reweight_card tests/fuzz/readers
  LIBRARIES feynjit_events feynjit_model feynjit_numbering)

feynjit_add_fuzzers(fuzzed_service
  TARGETS requests stored
  FILES
    jit/cache service/engine/schedule service/engine/frontend/engine_options service/engine/frontend/subprocess_names
    service/engine/frontend/words service/net/http/address service/net/http/message service/net/protocol/arrays
    service/net/protocol/batch_forms service/net/protocol/client_options service/net/protocol/json_forms
    service/net/protocol/target service/net/protocol/token service/net/server/gate service/hosts/stamp/stamp tests/fuzz/requests
    tests/fuzz/stored
  LIBRARIES feynjit_boost feynjit_support nlohmann_json::nlohmann_json)
