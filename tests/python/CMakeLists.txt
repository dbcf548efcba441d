function(feynjit_has_test_modules result python)
  execute_process(COMMAND ${python} -c "import numpy, pytest; from typing import Self"
    RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  if(NOT status EQUAL 0)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

find_program(FEYNJIT_TEST_PYTHON python3 VALIDATOR feynjit_has_test_modules)
if(FEYNJIT_TEST_PYTHON AND FEYNJIT_CPU_JIT)
  add_test(NAME python COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run)
  set_tests_properties(python PROPERTIES
    ENVIRONMENT "PYTHON=${FEYNJIT_TEST_PYTHON};FEYNJIT_BUILD_DIR=${PROJECT_BINARY_DIR}")
else()
  add_test(NAME python COMMAND ${CMAKE_COMMAND} -E echo
    "SKIPPED: the Python tests need the plug-in, and Python 3.11 with NumPy and pytest")
endif()
