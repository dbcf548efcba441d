find_package(doctest REQUIRED)

feynjit_add_library(feynjit_test_support SOURCES main.cpp testing.cpp LIBRARIES doctest::doctest)
target_compile_definitions(feynjit_test_support
  PUBLIC FEYNJIT_SOURCE_DIR="${PROJECT_SOURCE_DIR}" DOCTEST_CONFIG_SUPER_FAST_ASSERTS
  PRIVATE FEYNJIT_TEST_CACHE_DIR="${PROJECT_BINARY_DIR}/test-cache")
target_compile_options(feynjit_test_support PRIVATE $<$<CONFIG:Release>:-O1>)
