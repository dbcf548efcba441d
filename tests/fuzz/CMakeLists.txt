set(fuzzed_libraries feynjit_numbering feynjit_reweight feynjit_server feynjit_stamped)
feynjit_add_test(NAME fuzz SOURCES readers.cpp replay_test.cpp requests.cpp stored.cpp LIBRARIES ${fuzzed_libraries})

# Set by tests/fuzz/run, which instruments the whole build folder.
if(NOT FEYNJIT_FUZZER)
  return()
endif()

feynjit_add_library(fuzzed SOURCES readers.cpp requests.cpp stored.cpp LIBRARIES ${fuzzed_libraries})
foreach(target cards events model numbering requests stored)
  add_executable(fuzz_${target} fuzzer.cpp)
  target_compile_definitions(fuzz_${target} PRIVATE FUZZ_TARGET=${target})
  target_link_libraries(fuzz_${target} PRIVATE fuzzed)
  target_link_options(fuzz_${target} PRIVATE -fsanitize=fuzzer)
endforeach()
