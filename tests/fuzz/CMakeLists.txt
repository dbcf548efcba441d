feynjit_add_test(NAME fuzz
  SOURCES replay_test.cpp targets.cpp
  LIBRARIES feynjit_numbering feynjit_reweight)

# Set by tests/fuzz/run, which instruments the whole build folder.
if(FEYNJIT_FUZZER)
  # Their libraries would bring the whole engine, which is slow to build so.
  set(readers
    ir/algebra/colour ir/algebra/lorentz ir/algebra/number ir/algebra/tensor_sum ir/algebra/vertex_colour
    ir/algebra/wiring service/core/thread_pool service/lhe/event service/lhe/header service/lhe/input_file
    service/lhe/markup service/lhe/reader service/lhe/weights service/reweight/reweight_card)
  list(TRANSFORM readers REPLACE .+ ${PROJECT_SOURCE_DIR}/\\0.cpp)
  find_package(ZLIB REQUIRED)
  add_executable(fuzzer fuzzer.cpp targets.cpp ${readers})
  target_link_libraries(fuzzer PRIVATE feynjit_events feynjit_model feynjit_numbering ZLIB::ZLIB)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
  feynjit_precompile(fuzzer)
endif()
