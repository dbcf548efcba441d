feynjit_add_test(NAME jit SOURCES cache_test.cpp gpu_compiler_test.cpp toolkit_test.cpp LIBRARIES feynjit_jit)
feynjit_add_test(NAME jit_gpu SOURCES gpu_device_test.cpp LIBRARIES feynjit_jit)
if(FEYNJIT_CPU_JIT)
  target_sources(test_jit PRIVATE cpu_test.cpp)
endif()

add_library(mock_toolkit MODULE mock_toolkit.cpp)
set_target_properties(mock_toolkit PROPERTIES UNITY_BUILD OFF)
target_link_libraries(mock_toolkit PRIVATE ${CMAKE_DL_LIBS})
add_executable(toolkit_probe toolkit_probe.cpp)
target_link_libraries(toolkit_probe PRIVATE feynjit_jit)
add_dependencies(test_jit mock_toolkit toolkit_probe)
set_source_files_properties(toolkit_test.cpp PROPERTIES COMPILE_DEFINITIONS
  "MOCK_TOOLKIT=\"$<TARGET_FILE:mock_toolkit>\";TOOLKIT_PROBE=\"$<TARGET_FILE:toolkit_probe>\"")
