if(FEYNJIT_CPU_JIT)
  feynjit_add_test(NAME capi SOURCES abi_test.cpp capi_test.cpp guest_test.cpp LIBRARIES feynjit::feynjit ${CMAKE_DL_LIBS})
  # It counts allocations with an operator new of its own, and a sanitizer brings the other forms.
  set_tests_properties(capi PROPERTIES ENVIRONMENT_MODIFICATION ASAN_OPTIONS=string_append::alloc_dealloc_mismatch=0)
  add_test(NAME exports COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-exports
    $<TARGET_FILE:feynjit_capi> fj_ $<TARGET_FILE:feynjit_clang> feynjit_cpu_compiler_
    $<TARGET_FILE:feynjit_orc> feynjit_cpu_loader_)
endif()

# For the linter. tests/packaging builds and runs the examples against an installed copy.
add_library(example_cpp OBJECT EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/examples/cpp/main.cpp)
target_link_libraries(example_cpp PRIVATE feynjit::feynjit)
